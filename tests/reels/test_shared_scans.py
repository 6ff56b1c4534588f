"""One scan serves every multiplier and label where the rules allow it, and only there."""

import pytest
from oracle.comparison import inexact
from oracle.files import loaded
from oracle.trials import Trial

from parsheet.exact.statespace import scan_moves

GAME = """
format: 1
slots:
  main: {rows: 2, reels: [[A, B, A, C], [A, A, B, C], [B, A, C]], lines: [111, 222], line_pays: {A: {2: 1, 3: 4}}}
plays: {play: {stake: 1}}
rules: |
  def play():
      pay(cascade(1, "base") if odds(1 / 3) else cascade(3, "free") if odds(1 / 2) else cascade(3 / 2, "base"), "end")
  def cascade(times, label):
      window, won = spin(main, times=times, label=label), 0
      for step in range(1, 3):
          if window.win:
              %s
      return won
"""


@pytest.mark.parametrize(
    ("body", "scans"),
    [
        ("window = window.tumble(times=times * step, label=label)", 1),
        ("won += window.win / 2; window = window.tumble(times=times + times, label=label)", 1),
        ("pay(max(window.win, 2 * times), label); window = window.tumble(times, 'base')", 1),
        ("mark(window.win > 2 * times); window = show(main, window.cells[::-1], times=times)", 1),
        ("won += window.count('B'); window = window.tumble(times)", 1),
        ("window = window.tumble(times=step, label=label)", 3),
        ("window = window.tumble(times=times + step)", 3),
        ("window = window.tumble(times=times * times)", 3),
        ("won += window.win + 1; window = window.tumble(times)", 3),
        ("mark(window.win > 2); window = window.tumble(times)", 3),
        ("won += 12 / window.win; window = window.tumble(times)", 3),
        ("won += window.win // 2; window = window.tumble(times)", 3),
        ("pay(1); window = window.tumble(times)", 3),
        ("won = won or step; won += times; window = window.tumble(times)", 3),
        ("mark(label); window = window.tumble(times, label)", 2),
    ],
)
def test_each_figure_is_the_oracles(body, scans, monkeypatch):
    jobs, scan = [], scan_moves.scan
    monkeypatch.setattr(scan_moves, "scan", lambda job, *rest: jobs.append(job) or scan(job, *rest))
    result = loaded(GAME % body).analyze(exact=True, distribution=True).plays["play"]
    assert (inexact(result, Trial(GAME % body).wanted), len(jobs)) == ({}, scans)

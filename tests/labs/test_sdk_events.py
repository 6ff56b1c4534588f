"""Books for Stake's web SDK, replayed from their events alone; and tables that keep their game, or are fitted."""

from fractions import Fraction

import pytest
from labs.test_export import read, table_return

import parsheet

TUMBLING = """
slots:
  main:
    rows: 3
    reels: [&a [A, B, C, S, B, A, C, D, E], *a, [D, A, E, B, S, C, E, D]]
    count_pays: {A: {3: 2}, B: {3: 3}, E: {3: 1}}
plays: {base: {stake: 1, cap: 12}}
rules: |
  def drop(times):
      window = spin(main, times=times)
      while window.win:
          window = window.tumble(times=times)
      return window
  def base():
      if drop(1).count("S") >= 3:
          emit("portal", size=3)
          left = 3
          while left > 0:
              left -= 1
              if drop(2).count("S") >= 3:
                  left += 2
"""
HOLDING = """
chance:
  prize: {1: 300, 5: 30, 200: 1}
  cell: {Coin: 1, Blank: 11}
slots:
  main: {rows: 2, reels: [&a [A, Coin, B, A, B, B], *a, *a], line_pays: {A: {3: 5}}, values: {Coin: prize}}
  respin: {rows: 2, cells: [cell, cell, cell], values: {Coin: prize}}
plays: {base: {stake: 1}}
rules: |
  def base():
      held = spin(main).only("Coin")
      if len(held) == 3:
          for _ in range(2):
              held = spin(respin, held=held).only("Coin")
          pay(held.total("Coin") + 1000 * (len(held) == 6), "coins")
targets:
  base: {rtp: 96%, hit_rate: 10%..12%}
"""


def replayed(events):
    """The payout that a front end would count up to, with each win held against the board that it has drawn."""
    assert [each["index"] for each in events] == list(range(len(events)))
    board, total, spins = None, 0, None
    for event in events:
        match event["type"]:
            case "reveal":
                board = [list(reel) for reel in event["board"]]
                assert event["gameType"] == ("freegame" if spins else "basegame")
                assert len(event["anticipation"]) == len(event["paddingPositions"]) == len(board)
            case "winInfo":
                assert event["totalWin"] == sum(each["win"] for each in event["wins"])
                for win in event["wins"]:
                    assert {board[at["reel"]][at["row"]]["name"] for at in win["positions"]} == {win["symbol"]}
            case "tumbleBoard":
                gone = {(at["reel"], at["row"]) for at in event["explodingSymbols"]}
                kept = [
                    [cell for row, cell in enumerate(reel) if (at, row) not in gone] for at, reel in enumerate(board)
                ]
                board = [new + old for new, old in zip(event["newSymbols"], kept, strict=True)]
                assert {len(reel) for reel in board} == {5}
            case "prizeWinInfo":
                assert all(board[at["reel"]][at["row"]]["prize"] == at["prize"] for at in event["wins"])
            case "freeSpinTrigger" | "freeSpinRetrigger":
                spins = event["totalFs"]
            case "updateFreeSpin":
                assert event["amount"] < event["total"] == spins
            case "setWin":
                total += event["amount"]
            case "setTotalWin" | "wincap" | "finalWin":
                assert event["amount"] == total
    assert events[-1]["type"] == "finalWin"
    return total


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (TUMBLING, {"tumbleBoard", "freeSpinTrigger", "freeSpinRetrigger", "freeSpinEnd", "wincap", "portal"}),
        (HOLDING, {"winInfo", "newStickySymbols", "prizeWinInfo"}),
    ],
    ids=["tumbling", "holding"],
)
def test_every_book_replays_to_its_payout(write, tmp_path, text, kinds):
    parsheet.load(write(text)).export(tmp_path / "out", books=3000, events="sdk", budget=8)
    ((_, _, books),) = read(tmp_path / "out").values()
    assert [replayed(each["events"]) for each in books] == [each["payoutMultiplier"] for each in books]
    assert kinds <= {event["type"] for each in books for event in each["events"]}


def test_the_table_keeps_the_sd_and_the_largest_win_of_a_game_with_rare_prizes(write, tmp_path):
    game = parsheet.load(write(HOLDING))
    true = game.analyze(exact=True).plays["base"]
    game.export(tmp_path / "out", books=1000, budget=16)
    ((cost, rows, _),) = read(tmp_path / "out").values()
    square = Fraction(sum(weight * payout**2 for _, weight, payout in rows), 10_000 * sum(row[1] for row in rows))
    assert float(square - table_return(cost, rows) ** 2) ** 0.5 == pytest.approx(true.sd.value, rel=0.02)
    assert max(row[2] for row in rows) == 100 * true.max_win.fraction


def test_a_fitted_table_meets_the_targets_and_says_that_it_is_another_game(write, tmp_path):
    done = parsheet.load(write(HOLDING)).export(tmp_path / "out", books=1000, fit=True, budget=4)
    ((cost, rows, _),) = read(tmp_path / "out").values()
    assert abs(table_return(cost, rows) - Fraction(96, 100)) <= Fraction(5, 100_000)
    assert 0.1 <= sum(weight for _, weight, payout in rows if payout) / sum(row[1] for row in rows) <= 0.12
    assert any("no longer the game" in each for each in done.warnings)

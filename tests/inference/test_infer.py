"""Reels from a log. `benchmarks/infer.py` measures how often the interval covers, over many more machines."""

from collections import Counter
from pathlib import Path

import pytest
from inference.machines import GAME, logged, strips, windows, with_reels

import parsheet


def figures(file):
    found = parsheet.load(file).analyze(detail="moments").plays["pull"]
    return found.rtp.fraction, found.hit_rate.fraction, found.variance.fraction


@pytest.mark.parametrize("seed", range(3))
def test_a_long_log_gives_the_machines_own_figures(write, run, seed):
    log = write(logged(windows(strips(seed), 10_000, seed)), "log.csv")
    found = run("infer", write(GAME), log, "-o", "out.yaml", "--format", "json").json
    true = figures(write(with_reels(strips(seed)), "true.yaml"))
    assert (found["settled"], [each["stops"] for each in found["reels"]]) == (True, list(map(len, strips(seed))))
    assert (figures("out.yaml"), found["plays"]["pull"]["rtp"]["fraction"]) == (true, str(true[0]))


@pytest.mark.parametrize("seed", range(3, 6))
def test_a_short_log_gives_an_interval_and_says_so_on_the_par_sheet(write, run, seed):
    found = parsheet.load(write(GAME)).infer(
        write(logged(windows(strips(seed), 300, seed)), "log.csv"), output="out.yaml"
    )
    rtp = found.plays["pull"].rtp
    assert (found.settled, found.more_spins > 0) == (False, True)
    assert rtp.low < figures(write(with_reels(strips(seed)), "true.yaml"))[0] < rtp.high < 2 * rtp.low
    assert run("report", "out.yaml", "-o", "par.html", "--rounds", 0).status == 0
    assert f"{rtp.low:.2%} to {rtp.high:.2%}" in Path("par.html").read_text()


def test_slips_are_named_and_bend_no_strip(write):
    spins = windows(strips(1), 4_000, 1)
    spins[9][0], spins[99][2] = ["Star", "Star", "Wild"], [*spins[99][2][:2], "Lino"]
    found = parsheet.load(write(GAME)).infer(write(logged(spins, "/").replace("Zebra", "ZEBRA"), "log.csv"))
    assert [each.split(": ")[0] for each in found.slips] == ["log.csv:11", "log.csv:101"]
    assert [each.symbols for each in found.reels] == list(map(Counter, strips(1)))


def test_a_window_of_the_wrong_size_is_an_error(write, run):
    spins = windows(strips(1), 100, 1)
    spins[49][1] = spins[49][1][:2]
    ran = run("infer", write(GAME), write(logged(spins), "log.csv"))
    assert (ran.status, "log.csv:51: reel 2 shows 2 symbols" in ran.err) == (2, True)


@pytest.mark.parametrize("form", ["cells", "bars", "semicolons", "no header"])
def test_the_forms_of_a_log(write, form):
    spins = windows(strips(2), 3_000, 2)
    text = logged(spins, {"cells": ",", "bars": "|"}.get(form, " "))
    text = text.partition("\n")[2] if form in ("cells", "no header") else "Recorded in May\n\n" + text
    found = parsheet.load(write(GAME)).infer(write(text.replace(",", ";") if form == "semicolons" else text, "log.csv"))
    assert (found.spins, [each.symbols for each in found.reels]) == (3_000, list(map(Counter, strips(2))))


def test_weighted_stops_are_said_to_be_so(write):
    reels = strips(3)
    weights = [[1 + 7 * at % 5 for at in range(len(each))] for each in reels]
    found = parsheet.load(write(GAME)).infer(write(logged(windows(reels, 20_000, 3, weights)), "log.csv"))
    shifted = [each[-1:] + each[:-1] for each in weights]
    true = figures(
        write(with_reels(reels).replace("    rows: 3\n", f"    rows: 3\n    weights: {shifted}\n"), "true.yaml")
    )
    assert all(each.weights for each in found.reels)
    assert any("look weighted" in each for each in found.unknown)
    assert found.plays["pull"].rtp.low < true[0] < found.plays["pull"].rtp.high


def test_a_log_of_one_row_gives_counts_and_its_wins_are_checked(write):
    game = (
        "slots: {main: {line_pays: {A: {3: 5}, B: {3: 2}}}}\nplays: {pull: {stake: 1}}\nrules: 'def pull(): spin(main)'"
    )
    spins = [[reel[0] for reel in each] for each in windows([list("AABBBCCDEEF")] * 3, 80_000, 1)]
    wins = [{"AAA": 5, "BBB": 2}.get("".join(each), 0) + (at == 7) for at, each in enumerate(spins)]
    text = "R1,R2,R3,Win\n" + "".join(f"{','.join(each)},{win}\n" for each, win in zip(spins, wins, strict=True))
    found = parsheet.load(write(game)).infer(write(text, "log.csv"))
    assert (found.settled, [each.symbols for each in found.reels]) == (True, [Counter("AABBBCCDEEF")] * 3)
    assert [each.split(": ")[0] for each in found.unexplained] == ["log.csv:9"]


def test_a_game_without_reels_can_only_be_inferred(write):
    with pytest.raises(parsheet.GameError, match="parsheet infer"):
        parsheet.load(write(GAME)).analyze()


def test_a_row_of_units_does_not_hide_the_column_of_wins(write):
    header, *rows = logged(windows(strips(2), 100, 2)).splitlines()
    text = "\n".join([f"{header},Bet,Win", ",,,,,,coins,coins", *(f"{each},3,1" for each in rows)])
    assert parsheet.load(write(GAME)).infer(write(text, "log.csv")).unexplained

"""How numbers, figures and users' text are written, and how files are."""

import argparse
import os
from fractions import Fraction

import pytest

from parsheet.cli.options import count, setting
from parsheet.cli.sweep import points
from parsheet.cli.tables import table
from parsheet.cli.terminal import harmless
from parsheet.cli.views.document import rendered
from parsheet.cli.views.figures import amount, cell, one_in, rounded
from parsheet.errors import GameError
from parsheet.report.headlines import Headlines
from parsheet.results import exact, numeric, simulated, unknown
from parsheet.runtime.files import save


@pytest.mark.parametrize(
    ("number", "percent", "written"),
    [
        (Fraction(746, 945), True, "78.9418%"),
        (0, True, "0.0000%"),
        (1, True, "100.0000%"),
        (Fraction(32, 259_440_000), True, "0.0000123%"),
        (1 - Fraction(1, 10**9), True, ">99.9999%"),
        (Fraction(1, 6**1000), True, "7.059e-777%"),
        (13705, False, "13,705"),
        (Fraction(-7, 4), False, "-1.7500"),
        (6**30, False, "2.211e+23"),
        (float("inf"), False, "infinite"),
    ],
)
def test_a_rounded_number_never_looks_like_none_or_all_unless_it_is(number, percent, written):
    assert rounded(number, percent) == written


def test_amounts_are_never_rounded():
    given = (1000, Fraction(39, 20), Fraction(10000, 3), Fraction(1, 10**9), 6**30)
    assert [*map(amount, given)] == ["1,000", "1.95", "10000/3", "0.000000001", f"{6**30:,}"]


def test_one_in():
    chances = (Fraction(1, 30), Fraction(17, 151499090), Fraction(11, 30), 0, 2)
    assert [*map(one_in, chances)] == ["30.0", "8,911,711", "2.73", "", ""]


@pytest.mark.parametrize(
    ("figure", "row", "in_a_table"),
    [
        (exact(Fraction(11, 15)), "73.3333% exact 11/15", "73.3333%"),
        (exact(Fraction(3**50, 2**80)), "59.3831% exact", "59.3831%"),
        (numeric(0.5, 1.01e-12), "50.0000% numeric within 1.1e-10%", "50.0000%"),
        (numeric(0.123456, 0.001), "12.35% numeric within 1.0e-1%", "12.35% +/-0.10"),
        (simulated(0.85012, 0.001), "85.01% simulated 99% interval 84.75% to 85.27%", "85.01% +/-0.26"),
        (unknown("no order"), "? unknown ?: no order", "?"),
    ],
)
def test_each_grade_shows_what_backs_it(figure, row, in_a_table):
    heads = Headlines()
    heads.add("x", "x", figure, "percent")
    assert " ".join(" ".join(map("".join, rendered([heads.brief()]))).split()) == f"x {row}"
    assert cell(figure, True) == in_a_table


def test_columns_line_up_whatever_the_script():
    lines = table([["七", "1.5", ""], ["e\u0301\x07", "10.25", ""]], ("Name", "N", "Empty"), "<.")
    assert [harmless("".join(line)) for line in lines] == ["  Name       N", "  七      1.5 ", "  e\u0301\\x07  10.25"]


def test_control_characters_are_shown_and_not_obeyed():
    assert harmless("a\x1b[2J\r\n\x9b\u202eé") == "a\\x1b[2J\\r\\n\\x9b\\u202eé"


@pytest.mark.parametrize("written", ["2500000", "2_500_000", "2,500,000", "2.5e6", "25E5", "2.5M", "2500k", "0.0025B"])
def test_the_ways_to_write_a_count(written):
    assert count(written) == 2_500_000


@pytest.mark.parametrize("written", ["", "0", "-5", "1.5", "1,5", "M", "ten", "1e999", "nan", "inf", "1e-3"])
def test_what_is_no_count(written):
    with pytest.raises(argparse.ArgumentTypeError):
        count(written)


def test_a_setting_is_read_as_a_game_file_would_read_it():
    given = ["p=0.1", "on=false", "bets=[1, 1/2]", "word=a=b"]
    assert dict(map(setting, given)) == {"p": Fraction(1, 10), "on": False, "bets": (1, Fraction(1, 2)), "word": "a=b"}


@pytest.mark.parametrize(
    ("written", "steps", "usual", "values"),
    [
        ("1..4", None, 15, [1, 2, 3, 4]),
        ("4..1", None, 15, [4, 3, 2, 1]),
        ("0..200", None, 1, list(range(0, 201, 10))),
        ("0..1", None, Fraction(1, 2), [Fraction(n, 10) for n in range(11)]),
        ("40%..0.6", 2, 1, [Fraction(2, 5), Fraction(1, 2), Fraction(3, 5)]),
        ("1,5,100", None, 1, [1, 5, 100]),
        ("true,false", None, True, [True, False]),
    ],
)
def test_the_points_of_a_sweep(written, steps, usual, values):
    assert points(written, steps, usual) == values


def test_saving_replaces_a_file_and_keeps_its_mode_and_its_links(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    save(tmp_path / "link", "né")
    assert (tmp_path / "real").read_bytes() == "né".encode()
    assert ((tmp_path / "real").stat().st_mode & 0o777, (tmp_path / "link").is_symlink()) == (0o640, True)


@pytest.mark.parametrize(("fault", "raised"), [(OSError(28, "No space"), GameError), (KeyboardInterrupt,) * 2])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    (tmp_path / "sheet").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        save(tmp_path / "sheet", "new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"sheet": "old"}


@pytest.mark.parametrize("name", ["absent/sheet", "."])
def test_a_place_that_cannot_be_written(tmp_path, name):
    with pytest.raises(GameError, match="cannot write"):
        save(tmp_path / name, "new")

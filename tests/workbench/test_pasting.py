"""A paste is read as an import is."""

import pytest
from using import BELLS

import parsheet
from parsheet.runtime.progress import quietly
from parsheet.workbench import brief, grids, pasting, reel_count
from parsheet.workbench.draft import in_page_terms
from parsheet.workbench.folder import Folder


def pasted(draft, cells, key="reels", focus=(0, 0)):
    draft.request |= {"slot": "main", "key": key, "cells": cells, "focus": focus}
    made = next(pasting.paste(draft, quietly))
    return draft.edited(made["text"]).model.slots["main"], " ".join(made["cautions"])


@pytest.mark.parametrize("key", ["line_pays", "scatter_pays"])
@pytest.mark.parametrize("header", ["Symbol\t2\t3\t4\t5\n", "Pay table\n\n\tx2\tx3\tx4\tx5\n", "\t2\t3\t4\t5\n", ""])
def test_a_games_own_pay_table_with_its_scatter_changes_nothing(draft, tmp_path, header, key):
    opened = draft(Folder(tmp_path).read("lobstermania")[0], "lobstermania")
    slot = opened.model.slots["main"]
    rows = {**slot.line_pays, **slot.scatter_pays}.items()
    cells = "".join(name.upper() + "".join(f"\t{pays.get(n, '')}" for n in range(2, 6)) + "\n" for name, pays in rows)
    after, _ = pasted(opened, header + cells, key)
    assert (after.line_pays, after.scatter_pays) == (slot.line_pays, slot.scatter_pays)


def test_rows_without_headings_keep_their_first_symbol_and_the_other_rows(draft):
    slot, cautions = pasted(draft(BELLS), "Bell\t50\t5\n", "line_pays")
    assert (slot.line_pays, "taken for 3, 2 of a kind" in cautions) == ({"Bell": {2: 5, 3: 50}, "Plum": {3: 2}}, True)


def test_bare_numbers_land_at_the_focus(draft):
    assert pasted(draft(BELLS), "1,000\n8\n", "line_pays", (1, 1))[0].line_pays == {"Bell": {3: 1000}, "Plum": {3: 8}}


@pytest.mark.parametrize(
    ("cells", "focus", "strips"),
    [
        ("Reel #2\nPlum\nbell\nPlum\n", (1, 0), ["BP", "PBP", "BP"]),
        ("Stop;R3;R1\n1;Plum;Bell\n2;Plum;Bell\n3;Bell;\n", (0, 0), ["BB", "BP", "PPB"]),
        ("Reel #1\tReel #2\tReel #3\tReel #4\nPlum\tBell\tBell\tBell\n" + "Bell\t" * 3 + "Plum", (0, 0), "PB BB BB BP"),
        ("Plum\tPlum\nBell\tBell\n", (1, 1), ["BP", "BPB", "BPB"]),
        ("Plum\tPlum\tPlum\tBell\nBell\tBell\tBell\tPlum\n", (0, 0), "PB PB PB BP"),
    ],
)
def test_strips(draft, cells, focus, strips):
    slot, _ = pasted(draft(BELLS), cells, focus=focus)
    found = ["".join(each[0] for each in reel.strip) for reel in slot.reels]
    assert found == (strips.split() if isinstance(strips, str) else strips)


def test_weights_are_kept_and_a_slip_is_named(draft):
    slot, cautions = pasted(draft(BELLS), "Reel 1\tWeight\nBlel\t2\nBell\t3\nPlum\t4\n")
    assert [reel.weights for reel in slot.reels] == [(2, 3, 4), (1, 1), (1, 1)]
    assert "'Blel' is new to the game; did you mean 'Bell'?" in cautions


@pytest.mark.parametrize(
    ("cells", "focus", "said"),
    [("Bell\tPlum\nPlum\tBell", (1, 2), "no place for the last 1 column"), ("Reel 5\nBell\nPlum", (0, 0), "reel 4")],
)
def test_nothing_is_dropped_in_silence(draft, cells, focus, said):
    with pytest.raises(parsheet.GameError, match=said):
        pasted(draft(BELLS), cells, focus=focus)


def test_messages_name_the_pages_controls():
    said = "give --rows 1 (--rows), or leave it out with --skip 2, or --as 3=weights"
    assert "--" not in in_page_terms(said)


@pytest.mark.parametrize("by", [1, -1])
def test_paylines_follow_the_number_of_reels(draft, by):
    opened = draft(BELLS.replace("    line_pays", "    rows: 2\n    lines: [112, [2, 2, 1]]\n    line_pays"))
    opened = draft(opened.text.replace("{3:", "{2:"), slot="main", by=by)
    slot = opened.edited(next(reel_count.changed(opened, quietly))["text"]).model.slots["main"]
    assert (len(slot.reels), slot.lines) == (3 + by, ((0, 0, 1, 1)[: 3 + by], (1, 1, 0, 0)[: 3 + by]))


def test_a_grid_does_not_write_over_a_table_that_has_changed(draft):
    rows = [["Symbol", "3"], ["Bell", "9"]]
    with pytest.raises(parsheet.GameError, match="has since been changed"):
        next(grids.edit(draft(BELLS, slot="main", key="line_pays", rows=rows, base=rows), quietly))


@pytest.mark.parametrize(
    ("path", "typed", "written"),
    [
        (["rtp"], "96,2", "96.2%"),
        (["rtp"], "0.962", "0.962"),
        (["hit_rate"], "26 - 31", "26%..31%"),
        (["marks", "x"], "1 in 200 to 1 in 100", "1 in 200..1 in 100"),
    ],
)
def test_a_target_is_written_as_it_was_meant_and_taken_out_whole(draft, path, typed, written):
    def given(text, typed):
        return next(brief.with_values(draft(text, values=[[["targets", "pull", *path], typed]]), quietly))["text"]

    assert f"{path[-1]}: {written}" in (text := given(BELLS, typed))
    assert given(text, "").strip() == BELLS.strip()

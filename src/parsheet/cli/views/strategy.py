"""The best strategy as a card to play from.

Each `choose` of the rules gets a table over only those things known that change the best option. Neighbouring
values that play alike share a row or a column. Where that is still too long, one number is folded into the cells
as thresholds ("hold at 21+"), and if need be the card shows only some rows, and says so.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from math import sqrt

from parsheet.cli.tables import WIDTH, heading, paragraph, table, width_of
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.model.game import Model
from parsheet.model.poker import shown
from parsheet.model.values import text
from parsheet.report.brief import left_out
from parsheet.report.cells import stated
from parsheet.report.document import Row, Table
from parsheet.report.formatting import counted
from parsheet.report.plays import by_choice, worths
from parsheet.report.strategy_features import in_brief
from parsheet.report.strategy_tables import Card, abbreviations, card_of, grids, listed, option_text, ordering, thinned
from parsheet.results import Decision

ROWS = 60
VALUE_ROWS = 2_000
_COLOURS = ("green", "yellow", "cyan", "magenta", "blue", "red")


def strategy_lines(
    model: Model, decisions: Sequence[Decision], worth: str, everything: bool, values: bool
) -> list[Line]:
    source = dict(enumerate(model.rules.source.split("\n"), model.rules.where.line))
    lines: list[Line] = []
    for (line, names), found in by_choice(decisions):
        lines += heading(f"Best play at line {line}", f"({counted(len(found), 'situation')})")
        lines += paragraph(source.get(line, "").strip())
        lines += _advice(model, names, found, everything)
        if values:
            lines += _values(f"Each option's {worth} at line {line}", names, found, everything)
    return lines


def hand_lines(decision: Decision) -> list[Line]:
    rows: list[Row] = [
        [option_text(option), stated(worth, "decimal")]
        for option, worth in zip(decision.options, decision.values, strict=True)
    ]
    title = f"Each option for {shown(decision.knowing['cards'])}"
    return rendered([Table(title, ("Option", "Mean net win"), rows)])


def _advice(model: Model, names: tuple[str, ...], decisions: list[Decision], everything: bool) -> list[Line]:
    whole, unnamed = card_of(names, decisions)
    card = whole.simplest()
    if not everything and (brief := in_brief(model, whole, card)):
        lines = as_grid(brief.card, across=0) or as_list(brief.card, "Best")
        said = f"Based on {', '.join(brief.card.names)}, but for {counted(len(brief.exceptions.cells), 'exception')}."
        listing = as_list(brief.exceptions, "Best") if brief.exceptions.cells else []
        rest = paragraph(left_out(len(listing) - ROWS // 3, "exceptions"))
        return [*paragraph(said), "", *lines[: 2 * ROWS], *[""] * bool(listing), *listing[: ROWS // 3], *rest]
    idle = [name for name in names if name not in card.names]
    said = " ".join(
        [f"Based on {', '.join(card.names)}."] * bool(card.names)
        + [f"Also known, and not needed: {', '.join(idle)}."] * bool(idle)
        + ["Where two options are given, the best depends on something that has no name in the rules."] * unnamed
    )
    if not card.names:
        return [*paragraph(said), f"  Always {card.cells[()]}."]
    lines, notes = _laid_out(card, everything)
    return [*paragraph(said), "", *lines, *(line for note in notes for line in paragraph(note))]


def as_list(card: Card, title: str) -> list[Line]:
    return rendered([listed(card, title)])[1:]


def as_grid(card: Card, *, abbreviate: bool = True, merge: bool = True, across: int | None = None) -> list[Line]:
    """The most compact grid that fits the page, if any does."""
    letters = abbreviations(card.cells.values()) if abbreviate else {}
    short = {option: Styled(letters[option], colour) for option, colour in zip(letters, cycle(_COLOURS))}
    fitting = []
    for grid in grids(card, short, merge, across):
        lines = table(
            [[each for each in row if isinstance(each, str)] for row in grid.rows], grid.header, "<" * len(card.names)
        )
        if width_of(lines) <= WIDTH:
            fitting.append((len(lines) * sqrt(len(grid.header) - len(card.names)), lines))
    key = ", ".join(f"{letter} = {option}" for option, letter in letters.items())
    return [*min(fitting, key=lambda each: each[0])[1], *paragraph(key)] if fitting else []


def _laid_out(card: Card, everything: bool) -> tuple[list[Line], list[str]]:
    """The shortest good table, and the notes that go with it."""
    notes: list[str] = []
    lines = as_grid(card) or (as_list(card, "Best") if len(card.cells) < 50 * ROWS else [])
    if not 0 < len(lines) <= ROWS and (folding := _with_thresholds(card)):
        card, title, key = folding
        lines, notes = as_grid(card, abbreviate=False) or as_list(card, title), [key]
        for most in (12, 8, 5) if len(lines) > ROWS and not everything else ():
            if grid := as_grid(thinned(card, most), abbreviate=False, merge=False):
                some = f"Shows only some values of {' and '.join(card.names)}; --tables shows them all."
                lines, notes = grid, [key, some]
                break
    lines = lines or as_list(card, "Best")
    if everything or len(lines) <= ROWS:
        return lines, notes
    return lines[:ROWS], [*notes, left_out(len(lines) - ROWS, "rows")]


def _with_thresholds(card: Card) -> tuple[Card, str, str] | None:
    """A card with one name fewer, whose cells say over what ranges of that name the unusual options are best."""
    if len(card.names) < 2 or len(set(card.cells.values())) > 4:
        return None
    axes = {at: card.runs_along(at) for at in range(len(card.names)) if card.is_numeric(at)}
    if not axes:
        return None

    def aptness(at: int) -> float:
        """People think of thresholds in what changes during a turn, and want one or two in most situations."""
        simple = sum(len(runs) in (2, 3) for runs in axes[at].values()) / len(axes[at])
        return simple * (3 if card.names[at].isidentifier() else 1)

    axis = max(axes, key=aptness)
    usual = Counter(runs[0].cell for runs in axes[axis].values()).most_common(1)[0][0]
    others = sorted(set(card.cells.values()) - {usual})
    cells = {
        key: ",".join(
            (f"{run.cell} " if len(others) > 1 else "") + (f"{text(run.low)}+" if run is runs[-1] else run.span)
            for run in runs
            if run.cell != usual
        )
        or "never"
        for key, runs in axes[axis].items()
    }
    name = card.names[axis]
    rest = card.names[:axis] + card.names[axis + 1 :]
    key = f"Each entry gives the values of {name} at which to choose {' or '.join(others)}; otherwise choose {usual}."
    return Card(rest, cells), f"{' or '.join(others)} at {name}", key


def _values(title: str, names: tuple[str, ...], decisions: list[Decision], everything: bool) -> list[Line]:
    some = decisions if everything else decisions[:VALUE_ROWS]
    some = sorted(some, key=lambda each: [ordering(value) for value in each.knowing.values()])
    note = left_out(len(decisions) - len(some), "situations")
    if len({option for each in some for option in each.options}) <= WIDTH // 10:
        lines = rendered([replace(worths(title, names, some, WIDTH // 10), note=note)])
        if width_of(lines) <= 2 * WIDTH:
            return lines
    rows: list[Row] = [
        [*map(shown, (*each.knowing.values(), each.best, option)), stated(worth, "decimal")]
        for each in some
        for option, worth in zip(each.options, each.values, strict=True)
    ]
    return rendered([Table(title, (*names, "Best", "Option", "Worth"), rows, note=note)])

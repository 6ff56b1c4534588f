"""Where a play's return comes from, its features and its choices, and how long a race lasts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from parsheet.model.game import Model
from parsheet.model.poker import shown
from parsheet.model.values import Number, text, tidy
from parsheet.report.cells import Cell, confirmed, odds, odds_within, ratio, stated, total, worked
from parsheet.report.document import Chart, Part, Remark, Row, Table
from parsheet.report.formatting import counted
from parsheet.report.headlines import Headlines
from parsheet.report.strategy_features import in_brief
from parsheet.report.strategy_tables import card_of, grids, listed, option_text
from parsheet.results import Decision, PlayResult, RaceResult

PAGE_ROWS = 120
SHEET_ROWS = 50_000
_BARS = 12


def _in_order(names: Iterable[str]) -> list[str]:
    """Sorted so that `point 9` comes before `point 10`."""
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(30), name))


def labels(play: PlayResult, heads: Headlines) -> Table:
    """Where the return comes from, the largest part first. Its `bars` are the shares."""
    names = sorted(_in_order(play.labels), key=lambda name: -(play.labels[name].mean.value or 0))
    staked, mean = heads.cells.get("staked"), heads.cells["mean"]
    means, returns, shares = [], [], []
    rows: list[Row] = []
    for name in names:
        label = play.labels[name]
        means.append(paid := stated(label.mean, "decimal"))
        if staked and label.rtp:
            returns.append(confirmed(ratio(paid, staked, "percent"), label.rtp, "percent"))
        shares.append(ratio(paid, mean, "percent"))
        often = stated(label.frequency, "rate")
        rtp = returns[-1] if staked else ""
        rows.append([Cell(name, "text"), often, odds(often), ratio(paid, often, "decimal"), paid, rtp, shares[-1]])
    whole = confirmed(total(returns, "percent"), play.rtp) if play.rtp else ""
    share = total(shares, "percent") if mean.value else ""
    gains = [max(play.labels[name].mean.value or 0, 0) for name in names]
    gained = sum(gains) or 1
    return Table(
        f"Where the {'return' if staked else 'score'} comes from",
        ("Label", "Pays per round", "1 in", "Mean pay", "Mean per round", "Return", "Share"),
        rows,
        ["Total", "", "", "", confirmed(total(means, "decimal"), play.mean), whole, share],
        bars=[20 * each / gained for each in gains],
    )


def sources(play: PlayResult, heads: Headlines) -> Iterator[Part]:
    yield (table := labels(play, heads))
    names, parts = table.column("Label"), table.column("Return" if play.rtp else "Mean per round")
    if len(names) > 1 and all(each.value is not None for each in parts):
        some = f"The {_BARS} largest of {len(names)}." if len(names) > _BARS else ""
        measure = "Return" if play.rtp else "Mean score"
        yield Chart(f"{measure} by label", "bars", ("Label", measure), names[:_BARS], {measure: parts[:_BARS]}, some)


def marks(play: PlayResult, heads: Headlines, bet: Number | None = None) -> Table:
    """Each feature's odds, and what the rounds that have it pay."""
    unit = bet or play.stake
    rows: list[Row] = []
    for name in _in_order(play.marks):
        mark = play.marks[name]
        chance, often = stated(mark.chance, "chance"), stated(mark.frequency, "rate")
        given = stated(mark.mean_given, "decimal")
        in_bets = worked("amount", f"{{}}/({unit})", lambda coins: coins / unit, given) if unit else ""
        share = (
            worked("percent", "{}*{}/{}", lambda a, b, c: a * b / c, chance, given, heads.cells["mean"])
            if play.mean.value
            else ""
        )
        times = "" if mark.chance == mark.frequency else ratio(often, chance, "decimal")
        rows.append([name, chance, odds(chance), often, times, given, in_bets, share])
    header = (
        "Event",
        "Chance in a round",
        "1 in",
        "Times per round",
        "Times when it comes",
        "The round's mean pay then",
        "In bets" if bet else "In stakes",
        "Share of all pay",
    )
    note = "The mean and the share are of whole rounds with the event, so events that come together overlap."
    return Table("Features", header, rows, note=note)


def jackpots(play: PlayResult) -> Table:
    rows: list[Row] = [
        [name, stated(e.rounds_per_hit, "amount"), stated(e.mean_award, "amount"), stated(e.break_even, "amount")]
        for name, e in (play.jackpots or {}).items()
    ]
    return Table("Jackpots", ("Jackpot", "Rounds per hit", "Mean award", "Meter that breaks even"), rows)


def memory(play: PlayResult, most: int | None) -> Table:
    rows: list[Row] = [
        [
            *map(text, state.memory.values()),
            stated(state.share, "percent"),
            stated(state.rtp, "percent") if state.rtp else stated(state.mean, "decimal"),
            stated(state.rtp_to_reset, "percent") if state.rtp_to_reset else "",
        ]
        for state in (play.states or ())[:most]
    ]
    names = play.states[0].memory if play.states else ()
    now = f"{'Return' if play.rtp else 'Mean'} of the next round"
    return Table("Memory", (*names, "Share of rounds", now, "Return until reset"), rows, look="dense")


def features(play: PlayResult, heads: Headlines, bet: Number | None = None) -> Iterator[Part]:
    yield from shortened(marks(play, heads, bet), "events")
    if play.cap:
        chance = stated(play.cap.chance, "chance")
        lost = stated(play.cap.rtp_lost, "percent") if play.cap.rtp_lost else ""
        row: Row = [
            Cell(play.cap.amount),
            Cell(tidy(Fraction(play.cap.amount) / bet)) if bet else "",
            chance,
            odds_within(chance),
            lost,
        ]
        yield Table("The cap", ("Most a round pays", "In bets", "Chance of reaching it", "1 in", "Return lost"), [row])
    yield jackpots(play)
    yield from shortened(memory(play, SHEET_ROWS), "states", len(play.states or ()))


def shortened(table: Table, noun: str, count: int = 0) -> Iterator[Table]:
    """A table that may be long: the page has the start of it and says so, and the workbook has more."""
    count = count or len(table.rows)
    if count <= PAGE_ROWS:
        yield table
        return
    said = f"{table.note} The first {{:,}} of {count:,} {noun}."
    yield replace(
        table,
        rows=table.rows[: PAGE_ROWS // 3],
        total=(),
        note=said.format(PAGE_ROWS // 3) + " The PAR sheet's workbook has more.",
        only="page",
    )
    yield replace(table, note=said.format(len(table.rows)) if len(table.rows) < count else table.note, only="workbook")


def holds(play: PlayResult) -> Iterator[Table]:
    """For each choice whose situations are too many to list."""
    for line, found in groupby(play.holds or (), lambda each: each.line):
        rows: list[Row] = [[e.cards, e.choice, stated(e.chance, "percent"), stated(e.worth, "decimal")] for e in found]
        note = (
            "Each kind of cards that best play meets, the most valuable first. `analyze --hand` answers for one hand."
        )
        yield Table(f"Best play at line {line}", ("Cards", "Best", "Rounds", "Mean net win"), rows, note=note)


def choices(decisions: Sequence[Decision] | None, worth: str, model: Model | None = None) -> Iterator[Part]:
    """Each `choose` of the rules, with what is known there, the best option and what each is worth."""
    if not decisions:
        return
    said = f"The figures are for best play, which covers {counted(len(decisions), 'situation')}."
    yield Remark("Choices", [f"{said} `parsheet analyze` prints it as a card to play from."])
    if len(decisions) > SHEET_ROWS:
        return
    for (line, names), found in by_choice(decisions):
        whole = card_of(names, found)[0]
        if brief := in_brief(model, whole, whole.simplest()):
            grid = next(iter(grids(brief.card, {}, across=0)), None) or listed(brief.card, "Best")
            yield replace(grid, title=f"The strategy at line {line}", look="dense")
            yield from shortened(replace(listed(brief.exceptions, "Best"), title="Its exceptions"), "exceptions")
        varying = [name for name in names if any(each.knowing[name] != found[0].knowing[name] for each in found)]
        table = worths(f"Best play at line {line}", varying, found, 8)
        yield from shortened(replace(table, note=f"Each option's {worth}."), "situations")


def by_choice(decisions: Iterable[Decision]) -> list[tuple[tuple[int, tuple[str, ...]], list[Decision]]]:
    """The decisions by their line and the names that are known there."""
    found: dict[tuple[int, tuple[str, ...]], list[Decision]] = {}
    for decision in decisions:
        found.setdefault((decision.line, tuple(decision.knowing)), []).append(decision)
    return sorted(found.items())


def worths(title: str, names: Sequence[str], decisions: Sequence[Decision], most: int) -> Table:
    """A row for each decision, with the worth of each option, or of the best if there are more than `most`."""
    options = list(dict.fromkeys(option for each in decisions for option in each.options))
    options = options if len(options) <= most else []
    rows: list[Row] = []
    for each in decisions:
        values = {option: stated(value, "decimal") for option, value in zip(each.options, each.values, strict=True)}
        cells = [values.get(option, "") for option in options] or [values[each.best]]
        rows.append([*(shown(each.knowing[name]) for name in names), option_text(each.best), *cells])
    return Table(title, (*names, "Best", *(list(map(option_text, options)) or ["Worth"])), rows, look="dense")


def race_parts(race: RaceResult) -> Iterator[Part]:
    lengths = [each for each in race.length.wins if each.probability.value] if race.length else []
    if len(lengths) > 1:
        turns = [Cell(each.win) for each in lengths[:SHEET_ROWS]]
        chances = [stated(each.probability, "percent") for each in lengths[:SHEET_ROWS]]
        peak = max(each.value for each in chances)
        end = max(at for at, each in enumerate(chances) if each.value * 1000 >= peak) + 1
        axes = ("Turns, of all players", "Chance")
        yield Chart("How long a race lasts", "lines", axes, turns[:end], {"Chance": chances[:end]})
        yield Table("Turns in a race", ("Turns", "Chance"), list(zip(turns, chances, strict=True)), only="workbook")
    yield from choices(race.strategy, "chance of winning")

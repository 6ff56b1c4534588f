"""The report that a terminal shows of a play or a race: the PAR sheet's tables, with fewer and shorter columns."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from parsheet.model.game import Model
from parsheet.report.cells import Cell
from parsheet.report.distribution import listing
from parsheet.report.document import Part, Table
from parsheet.report.formatting import TERMINAL, amount, counted
from parsheet.report.headlines import Headlines, headlines, race_headlines
from parsheet.report.methods import methods
from parsheet.report.plays import holds, jackpots, labels, marks, memory
from parsheet.report.rule_tables import draw_tables
from parsheet.report.wins import bands
from parsheet.results import PlayResult, RaceResult

FEW = 30
"""The rows of a long table that are shown unless all are asked for."""
_MARKS = {
    "Event": "Mark",
    "Chance in a round": "Rounds with it",
    "1 in": "",
    "Times per round": "Times a round",
    "The round's mean pay then": "Mean pay with it",
}
_JACKPOTS = {"Jackpot": "", "Rounds per hit": "", "Mean award": "", "Meter that breaks even": "Breaks even from"}


def left_out(count: int, noun: str) -> str:
    return f"Left out: {count:,} more {noun}. --tables shows them all." if count > 0 else ""


def _first(table: Table, noun: str, everything: bool) -> Table:
    rows = table.rows if everything else table.rows[:FEW]
    return replace(table, rows=rows, total=(), note=left_out(len(table.rows) - len(rows), noun))


def play_parts(play: PlayResult, everything: bool) -> Iterator[Part]:
    heads = headlines(play)
    yield _figures(play, heads)
    yield methods(play)
    part = {"Return": ""} if play.rtp else {"Mean per round": "Mean"}
    columns = {"Label": "", **part, "Pays per round": "Pays a round", "1 in": ""}
    yield _first(labels(play, heads).picked(columns), "labels", everything)
    yield _first(marks(play, heads).picked(_MARKS, "Marks"), "marks", everything)
    if play.cap:
        cap = Headlines()
        cap.add("chance", "Reached", play.cap.chance, "percent", often=True)
        cap.add("lost", "Return lost", play.cap.rtp_lost, "percent")
        yield cap.brief(title=f"The cap of {amount(play.cap.amount, TERMINAL)}")
    yield jackpots(play).picked(_JACKPOTS)
    count = len(play.states or ())
    states = memory(play, None if everything or count <= FEW else FEW // 3)
    yield replace(states, title=f"Memory, {counted(count, 'state')}", note=left_out(count - len(states.rows), "states"))
    if play.distribution:
        yield listing("Every total that a round pays", "Total", play.distribution)
    elif any(each.probability.value is not None for each in play.bands or ()):
        table = bands(play)
        names = [each.value.lower() for each in table.column(table.header[0])]
        rows = [[name, *row[1:3]] for name, row in zip(names, table.rows, strict=True)]
        yield Table(table.title, ("Total", "Chance", "1 in"), rows, bars=table.bars)
    yield from holds(play)


def _figures(play: PlayResult, heads: Headlines) -> Table:
    paid = "score" if play.stake is None else "pay"
    heads.add("draws", "Mean draws in a round", None if play.mean_draws.value == 1 else play.mean_draws, "decimal")
    names = {"rtp": "", "edge": "", "cost": "", "staked": "", "mean": f"Mean {paid}", "hit": "Hit rate"}
    if "ahead" in heads.rows:
        names["ahead"] = "Ends ahead"
        names |= {"level": "Ends level"} if play.push_rate and play.push_rate.value != 0 else {}
        names |= {"behind": "Ends behind", "disguised": "Is paid, yet ends behind"}
    names |= {"sd": "", "variance": "", "long_run": "Long-run variance per round"}
    return heads.brief(names | {"top": f"Largest {paid}", "seen": "", "draws": ""})


def race_parts(race: RaceResult) -> Iterator[Part]:
    heads = race_headlines(race)
    table = heads.brief(dict.fromkeys(heads.rows, "") | {"turns": "Mean turns, all players"})
    yield replace(table, rows=[[name, cell, ""] for name, cell, _ in table.rows])
    if race.length:
        yield listing("Turns in a race, all players", "Turns", race.length)


def draw_parts(model: Model) -> Iterator[Part]:
    """The chances and decks, with what each outcome adds to the mean to six places."""
    for table in draw_tables(model, inf):
        assert isinstance(table, Table)
        *rows, total = (
            [*row, replace(adds, digits=6) if isinstance(adds, Cell) else adds]
            for *row, adds in (*table.rows, table.total)
        )
        yield replace(table, rows=rows, total=total)

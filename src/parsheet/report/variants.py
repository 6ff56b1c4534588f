"""A game's variants side by side, and what each of them changes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any

from parsheet.model.game import Model
from parsheet.model.slot import Reel, Slot
from parsheet.model.sources import Chance, Dice
from parsheet.model.values import text
from parsheet.report.cells import Cell, Form, stated
from parsheet.report.document import Part, Row, Table
from parsheet.report.formatting import amount, written
from parsheet.report.headlines import CHIEF, headlines
from parsheet.report.plays import shortened
from parsheet.report.slots import wild_options
from parsheet.results import Result

_ABREAST = 4


def variant_parts(games: Sequence[tuple[Model, Result]], z: float) -> Iterator[Part]:
    """`games` has the base game first."""
    base, *others = games
    for start in range(0, len(others), _ABREAST):
        some = [base, *others[start : start + _ABREAST]]
        header = ("Figure", "Base game", *(str(model.variant) for model, _ in some[1:]))
        columns = [_figures(result, z) for _, result in some]
        for subject in dict.fromkeys(subject for column in columns for subject in column):
            names = dict.fromkeys(name for column in columns for name in column.get(subject, {}))
            rows = [[name, *(column.get(subject, {}).get(name, "") for column in columns)] for name in names]
            yield Table(subject, header, rows)
    for model, _ in others:
        before, after = _facts(base[0]), _facts(model)
        changes: list[Row] = [
            [name, before.get(name, "none"), after.get(name, "none")]
            for name in {**before, **after}
            if before.get(name) != after.get(name)
        ]
        changes += _reordered(base[0], model)
        if base[0].rules.source != model.rules.source:
            was, now = ([line.strip() for line in each.rules.source.split("\n")] for each in (base[0], model))
            gone, new = (
                "\n".join(line for line in one if line not in other) for one, other in ((was, now), (now, was))
            )
            changes.append(["rules", gone, new or "rearranged" * (not gone)])
        table = Table(
            f"What {model.variant} changes",
            ("What", "From", "To"),
            changes or [["nothing", "", ""]],
            graded=False,
            look="dense",
        )
        yield from shortened(table, "changes")


def _figures(result: Result, z: float) -> dict[str, dict[str, Cell]]:
    found = {}
    for name, play in result.plays.items():
        cells = headlines(play, z).cells
        figures = {title: cells[key] for key, title in CHIEF.items() if key in cells}
        form: Form = "decimal" if play.stake is None else "percent"
        if 1 < len(play.labels) <= 12:
            figures |= {f"From {label}": stated(each.rtp or each.mean, form) for label, each in play.labels.items()}
        found[f"Play {name}"] = figures
    for name, race in result.races.items():
        figures = {f"Player {at} wins": stated(each, "percent") for at, each in enumerate(race.wins, 1)}
        found[f"Race {name}"] = figures | {"Mean turns": stated(race.turns, "decimal")}
    return found


def _pairs(given: Mapping[Any, Any], show: Callable[[Any], str] = amount) -> str:
    return ", ".join(f"{text(key)}: {show(value)}" for key, value in given.items())


def _facts(model: Model) -> dict[str, str]:
    """Everything about a game that a variant can change, but for its rules and the order of its strips."""
    facts = {f"param {name}": written(value) for name, value in model.params.items()}
    facts |= {f"table {name}": written(value) for name, value in model.tables.items()}
    facts |= {f"memory {name}": written(value) for name, value in model.memory.items()}
    for name, chance in model.chances.items():
        facts[f"chance {name}"] = _pairs(dict(chance.outcomes)) if isinstance(chance, Chance) else _thrown(chance)
    facts |= {f"deck {name}": _pairs(dict(deck.cards)) for name, deck in model.decks.items()}
    for kind, things in (("play", model.plays), ("race", model.races), ("jackpot", model.jackpots)):
        for name, thing in things.items():
            given = {
                key: value for key, value in vars(thing).items() if key not in ("name", "where") and value is not None
            }
            facts[f"{kind} {name}"] = _pairs(given, text)
    for name, slot in model.slots.items():
        facts |= {f"{name}: {what}" if len(model.slots) > 1 else what: fact for what, fact in _slot_facts(slot)}
    return facts


def _weights(reel: Reel) -> Counter[str]:
    counts: Counter[str] = Counter()
    for symbol, weight in zip(reel.strip, reel.weights or [1] * len(reel.strip), strict=True):
        counts[symbol] += weight
    return counts


def _slot_facts(slot: Slot) -> Iterator[tuple[str, str]]:
    counts = [_weights(reel) for reel in slot.reels]
    for symbol in slot.symbols:
        if any(each[symbol] for each in counts):
            yield f"{symbol} on each reel", ", ".join(str(each[symbol]) for each in counts)
    order = "listed" if slot.spaced is None else "not given"
    yield "order of the strips", "none: each cell is drawn by itself" if slot.reels[0].independent else order
    yield (
        "rows",
        "; ".join(_pairs(dict(reel.heights)) if reel.heights[1:] else str(reel.heights[0][0]) for reel in slot.reels),
    )
    yield "lines", " ".join("".join(str(row + 1) for row in line) for line in slot.lines)
    yield "direction", slot.direction
    yield "pays are in", "bets" if slot.in_bets else "coins"
    if slot.top:
        yield (
            "top reel",
            f"{', '.join(slot.top.reel.strip)}, over reels {', '.join(str(at + 1) for at in slot.top.over)}",
        )
    for name, members in slot.groups.items():
        yield f"group {name}", ", ".join(sorted(members))
    for name, wild in slot.wilds.items():
        yield f"wild {name}", "; ".join((f"for {', '.join(sorted(wild.stands_for))}", *wild_options(wild)))
    for name, chance in slot.values.items():
        yield f"values of {name}", _pairs(dict(chance.outcomes))
    for kind, table in slot.tables.items():
        for name, pays in table.items():
            yield f"{kind} pays of {name}", _pairs(pays)
    for pattern in sorted(slot.pattern_pays, key=lambda each: (each.name, each.pays)):
        yield f"pay of {pattern.name}", amount(pattern.pays)


def _reordered(base: Model, variant: Model) -> Iterator[Row]:
    for name in base.slots.keys() & variant.slots.keys():
        before, after = base.slots[name], variant.slots[name]
        pairs = enumerate(zip(before.reels, after.reels, strict=False), 1)
        changed = [str(at) for at, (one, other) in pairs if (one.strip, one.weights) != (other.strip, other.weights)]
        if changed and all(each.spaced is None and not each.reels[0].independent for each in (before, after)):
            yield [f"{name}: strips or weights", "", f"changed on reel{'s' * (len(changed) > 1)} {', '.join(changed)}"]


def _thrown(dice: Dice) -> str:
    handfuls = [(each.count, each.die.outcomes, *astuple(each)[2:]) for each in dice.handfuls]
    return str([*handfuls, dice.plus, *((each.highest, *map(_thrown, each.of)) for each in dice.extremes)])

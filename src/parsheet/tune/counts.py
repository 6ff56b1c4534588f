"""The variable of some counts with a fixed total: a reel's weights or counts, a chance, or a deck.

What is there stays there, and what is not stays away.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, lcm
from random import Random

from parsheet.gamefile.editing import meaning, node_at, with_node
from parsheet.gamefile.nodes import Node, read_share
from parsheet.gamefile.yaml_writer import flow, node_of, number_text, plain
from parsheet.tune.variables import Change, Limit, MoveSet, Part, Prober, Setting, Stock, Vector, switch, transfers

LADDERS = 16
FINEST = 1_000
"""Weights that are not whole move in steps of one over this, or finer if they are written so."""


@dataclass(frozen=True)
class Counts:
    place: str
    part: Part
    names: tuple[str, ...]
    start: Setting
    kinds: tuple[Hashable | None, ...]
    """Counts of one kind have the same effect, and move in proportion. One whose kind is None holds."""
    special: frozenset[Hashable]
    """The kinds that may matter beyond a single spin."""
    write: Callable[[Node, Setting], Node]
    """The part with these counts."""
    unit: Fraction = Fraction(1)
    reach = 1

    def distance(self, setting: Setting) -> int:
        return int(sum(abs(one - other) for one, other in zip(self.start, setting, strict=True)) // 2)

    def parts(self, tree: Node, setting: Setting) -> Iterator[tuple[Part, Node]]:
        yield self.part, self.write(node_at(tree, self.part), setting)

    def changes(self, setting: Setting) -> Iterator[Change]:
        for name, before, after in zip(self.names, self.start, setting, strict=True):
            if before != after:
                yield Change(self.place, name, number_text(before * self.unit), number_text(after * self.unit))

    def neighbour(self, setting: Setting, sort: str, random: Random) -> Setting | None:
        """A transfer between two counts, whose size is as likely to have one number of digits as another."""
        free = [at for at, kind in enumerate(self.kinds) if kind is not None and self.start[at]]
        if len(free) < 2:
            return None
        source, sink = random.sample(free, 2)
        size = int(max(2, setting[source] / 3) ** random.random())
        return self.edited(
            setting, (0,) * len(setting), tuple(size * ((at == sink) - (at == source)) for at in range(len(setting)))
        )

    def edited(self, setting: Setting, before: Setting, after: Setting) -> Setting | None:
        counts = tuple(now + new - old for now, old, new in zip(setting, before, after, strict=True))
        return counts if all(count > 0 for count, first in zip(counts, self.start, strict=True) if first) else None

    def offer(self, setting: Setting, prober: Prober) -> MoveSet:
        members: dict[Hashable, list[int]] = {}
        for at, kind in enumerate(self.kinds):
            if kind is not None and self.start[at] and not (prober.approximate and kind in self.special):
                members.setdefault(kind, []).append(at)
        stocks = {
            kind: Stock(sum(setting[at] for at in ats), sum(self.start[at] for at in ats), len(ats))
            for kind, ats in members.items()
        }

        def stepped(steps: dict[Hashable, int]) -> Setting:
            counts = list(setting)
            for kind, step in steps.items():
                shares = _shared(stocks[kind].now + step, [self.start[at] for at in members[kind]])
                for at, share in zip(members[kind], shares, strict=True):
                    counts[at] = share
            return tuple(counts)

        def moved(source: Hashable, sink: Hashable) -> Vector | None:
            return prober.probe(stepped({source: -1, sink: 1}))

        kinds, moves, limits = transfers(stocks, moved)
        edits: list[dict[Hashable, int]] = [{kind: 1} for kind in kinds]
        hub, transferred = _ladders(stocks, prober.random)
        for edit in transferred if prober.again and not prober.approximate else ():
            if (effect := prober.probe(stepped(edit))) is not None:
                edits.append(edit)
                moves.append(switch(effect, self.distance(stepped(edit)) - self.distance(setting)))
        for kind, stock in stocks.items() if len(edits) > len(kinds) else ():
            touching = {at: edit[kind] for at, edit in enumerate(edits) if kind in edit}
            limits.append(Limit(touching, stock.least - stock.now, inf))
            limits.append(Limit({at: 1 for at in touching if at >= len(kinds) and kind != hub}, 0, 1))

        def chosen(steps: Sequence[int]) -> Setting:
            taken = list(zip(edits, steps, strict=True))
            return stepped({kind: sum(edit.get(kind, 0) * step for edit, step in taken) for kind in stocks})

        return MoveSet(chosen, moves, limits)


def _ladders(stocks: dict[Hashable, Stock], random: Random) -> tuple[Hashable, list[dict[Hashable, int]]]:
    """One count, and transfers of each small size between it and others: for figures that are not linear."""
    if not (givers := [kind for kind, stock in stocks.items() if stock.now > stock.least]):
        return None, []
    hub, others = random.choice(givers), random.sample(list(stocks), min(1 + 3 * len(stocks) // 4, LADDERS))
    return hub, [
        {kind: size, hub: -size}
        for kind in others
        for size in range(
            max(-3, stocks[kind].least - stocks[kind].now), min(3, stocks[hub].now - stocks[hub].least) + 1
        )
        if size and kind != hub
    ]


def _shared(total: int, weights: Sequence[int]) -> list[int]:
    """A total in whole shares of at least 1, which all lie on one side of the weights and keep near their ratios."""
    if total < sum(weights):
        spare = [weight - 1 for weight in weights]
        return [a - b for a, b in zip(weights, _apportioned(sum(weights) - total, spare), strict=True)]
    return [a + b for a, b in zip(weights, _apportioned(total - sum(weights), weights), strict=True)]


def _apportioned(total: int, weights: Sequence[int]) -> list[int]:
    """By largest remainders."""
    quotas = [divmod(total * weight, sum(weights)) for weight in weights]
    ranked = sorted(range(len(weights)), key=lambda at: -quotas[at][1])
    lucky = set(ranked[: total - sum(whole for whole, _ in quotas)])
    return [whole + (at in lucky) for at, (whole, _) in enumerate(quotas)]


def of_numbers(
    place: str,
    part: Part,
    tree: Node,
    cells: dict[str, tuple[str | int, ...]],
    kinds: Sequence[Hashable | None],
    special: frozenset[Hashable],
) -> Counts:
    """The counts of some numbers of a part, each by its name and the way to it. An expression holds."""
    numbers = [read_share(str(node_at(tree, (*part, *keys)).content).strip()) or 0 for keys in cells.values()]
    grain = lcm(*(each.denominator for each in numbers))
    unit = Fraction(1, 1 if grain == 1 else lcm(grain, FINEST))
    start = tuple(int(each / unit) for each in numbers)

    def write(node: Node, counts: Setting) -> Node:
        for keys, before, after in zip(cells.values(), start, counts, strict=True):
            if before != after:
                is_share = "%" in str(node_at(node, keys).content)
                node = with_node(
                    node, keys, plain(number_text(after * unit * (100 if is_share else 1)) + "%" * is_share)
                )
        return node

    return Counts(place, part, tuple(cells), start, tuple(kinds), special, write, unit)


def of_entries(place: str, part: Part, tree: Node, kept: frozenset[str]) -> Counts:
    """The counts of a list whose entries may repeat. Entries are changed where they stand, from the last."""
    entries = node_at(tree, part).items(place)
    samples = {meaning(each): each for each in entries}
    start = Counter(map(meaning, entries))

    def write(_: Node, counts: Setting) -> Node:
        owed = Counter({kind: count - start[kind] for kind, count in zip(samples, counts, strict=True)})
        new, made = owed.copy().elements(), list(entries)
        for at in reversed(range(len(made))):
            if owed[kind := meaning(made[at])] < 0:
                owed[kind] += 1
                made[at] = samples[next(new)]
        return node_of(made)

    names = tuple(each.content if isinstance(each.content, str) else flow(each) for each in samples.values())
    kinds = tuple(None if name in kept else at for at, name in enumerate(names))
    return Counts(place, part, names, tuple(start.values()), kinds, frozenset(kinds), write)

"""All the paths through a game's rounds, joined where they come to the same place.

A place is opened once more than a negligible chance has come to it. So a round with no last path is followed as far
as it matters, and one with few places is whole, loops and all.
"""

from collections import namedtuple
from dataclasses import dataclass
from math import inf

from oracle.chains import TooLarge, explored, rational
from oracle.paths import Fork

NEGLIGIBLE = 1e-14
HIT = "(hit)"
"""A mark for a positive pay."""

Book = namedtuple("Book", "total wagered marks events")
End = namedtuple("End", "memory total marks")
"""The last two are kept only where a choice or a race depends on them."""
_NO_MARKS = frozenset()


def booked(events):
    total, wagered, marks = 0, 0, _NO_MARKS
    for kind, name, amount in events:
        if kind == "pay":
            total, marks = total + amount, marks | {HIT} if amount > 0 else marks
        elif kind == "wager":
            wagered += amount
        elif kind == "mark":
            marks |= {name}
    return Book(total, wagered, marks, events)


@dataclass(eq=False)
class Node:
    root: tuple
    """The memory that the round began with, and the terms of the race."""
    script: tuple
    fork: Fork | None
    """None at the start of a round."""
    edges: list | None = None
    """Each (chance, book, node or end), once it is opened. A choice's have a chance of 1."""
    mass: float = 0
    """About the chance of coming here."""
    best: int | None = None
    """Of a choice, the option taken."""

    def taken(self):
        return (self.edges or ()) if self.best is None else self.edges[self.best : self.best + 1]


class Graph:
    def __init__(self, table, function, most, keeps_total=False, kept_marks=_NO_MARKS):
        self.table, self.function, self.left = table, function, most
        self.keeps_total, self.kept_marks = keeps_total, kept_marks
        self.starts, self.nodes, self.ends = {}, {}, {}

    def start(self, root):
        """The first node of a round. A choice shares its chance among its options, as any might be the best."""
        if root not in self.starts:
            self.starts[root] = node = Node(root, (), None)
            self.ends[root], self._unopened, wave = {}, 1, {node: 1.0}
            while wave and self._unopened:
                before, wave = wave, {}
                for node, mass in before.items():
                    node.mass += mass
                    if mass > NEGLIGIBLE:
                        node.edges = node.edges or self._opened(node)
                        for chance, _, to in node.edges:
                            if type(to) is Node:
                                share = float(chance) if node.best is None else 1 / len(node.edges)
                                wave[to] = wave.get(to, 0) + mass * share
                self.spend(len(before) / 20)
        return self.starts[root]

    def spend(self, paths):
        self.left -= paths
        if self.left < 0:
            raise TooLarge

    def _opened(self, node):
        self._unopened -= 1
        if node.fork is None:
            return [(rational(1), *self._followed(node.root, ()))]
        outcomes, chances = node.fork.outcomes, node.fork.chances
        self.spend(len(outcomes) * (1 + len(node.script) / 8))
        ways = [self._followed(node.root, (*node.script, each)) for each in outcomes]
        if chances is None:
            node.best = 0
            return [(rational(1), *way) for way in ways]
        alike = {}
        for chance, (book, to) in zip(chances, ways, strict=True):
            alike.setdefault((book.events, id(to)), [0, book, to])[0] += chance
        return list(alike.values())

    def _followed(self, root, script):
        table = self.table
        fork = table.follow(self.function, root[0], script, root[1])
        kept = (None, _NO_MARKS)
        if self.keeps_total or self.kept_marks:
            whole = booked(table.events)
            kept = (whole.total if self.keeps_total else None, whole.marks & self.kept_marks)
        book = booked(tuple(table.events[table.fresh :]))
        if fork is None:
            end = End(tuple(vars(table.memory).values()), *kept)
            return book, self.ends[root].setdefault(end, end)
        key = (root, fork.position, kept)
        if key not in self.nodes:
            self.nodes[key] = Node(root, script, fork)
            self._unopened += 1
        return book, self.nodes[key]

    def played(self, root):
        """The nodes that a round may come to, with the options that are taken."""
        return explored([self.starts[root]], lambda node: [to for _, _, to in node.taken() if type(to) is Node], inf)

    def is_finite(self):
        """Whether every round has a last path, and all were followed."""
        nodes = [*self.starts.values(), *self.nodes.values()]
        waiting = dict.fromkeys(nodes, 0)
        for node in nodes:
            if node.edges is None:
                return False
            for _, _, to in node.edges:
                if type(to) is Node:
                    waiting[to] += 1
        free = list(self.starts.values())
        for node in free:
            for _, _, to in node.edges:
                if type(to) is Node:
                    waiting[to] -= 1
                    free += [to] * (not waiting[to])
        return len(free) == len(nodes)

    def largest(self, root):
        """The largest total of a round, by Bellman and Ford's method. It is infinite if some loop gains."""
        nodes, most = self.played(root), {self.starts[root]: 0}
        changed = list(most)
        for _ in range(len(nodes) + 1):
            before, changed = changed, {}
            for node in before:
                for _, book, to in node.taken():
                    if most[node] + book.total > most.get(to, -inf):
                        most[to] = most[node] + book.total
                        changed |= {to: None} if type(to) is Node else {}
            self.spend(len(before) / 40)
        return inf if changed else max((total for to, total in most.items() if type(to) is End), default=-inf)

    def law(self, root, number):
        """The chance of each (total, wagered, marks, memory) of a round, and the mean count and sum of each event.

        In floats, what falls below a negligible chance is dropped.
        """
        edges = {node: [(number(p), *book[:3], to) for p, book, to in node.taken()] for node in self.played(root)}
        least, visits, ended = NEGLIGIBLE if number is float else 0, {}, {}
        wave = {self.starts[root]: {(0, 0, _NO_MARKS): number(1)}}
        while wave:
            before, wave = wave, {}
            for node, books in before.items():
                books = [each for each in books.items() if each[1] > least]
                visits[node] = visits.get(node, 0) + sum(mass for _, mass in books)
                self.spend((1 + len(books)) * len(edges[node]) / 40)
                for chance, paid, staked, marked, to in edges[node] if books else ():
                    into = wave.setdefault(to, {}) if type(to) is Node else ended.setdefault(to.memory, {})
                    for (total, wagered, marks), mass in books:
                        key = (total + paid, wagered + staked, marks if marked <= marks else marks | marked)
                        into[key] = into.get(key, 0) + mass * chance
        events = {}
        for node, often in visits.items():
            for chance, book, _ in node.taken() if often else ():
                for event in book.events:
                    events[event] = events.get(event, 0) + often * number(chance)
        return {(*book, memory): p for memory, books in ended.items() for book, p in books.items()}, events

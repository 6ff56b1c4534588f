"""Follows all payers at once, reel by reel, merging partial windows that stand the same.

A configuration is a context and the state of every payer, packed into words. What has been won so far is no part
of it: pays ride on the edges from one reel's configurations to the next, and `path_sums` sums along those. The cost
goes with the configurations of each reel times the columns of the next reel.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from parsheet.errors import OutOfReach
from parsheet.exact.reels.arrays import LIMIT, Array, distinct, grouped, holding, wrapped
from parsheet.exact.reels.automata import Automaton
from parsheet.exact.reels.columns import WindowLaw
from parsheet.exact.reels.cost import STEP
from parsheet.exact.reels.pay_automata import PayAutomaton
from parsheet.exact.reels.queries import Contexts
from parsheet.runtime.budget import Task

_CHUNK = 1 << 17
_MERGED_CELL = 5e-8
_SIFTED_CELL = 1.5e-8
_PAYER_CELL = 1.2e-9
_COPIES = 2.2
"""The memory that growing the graph takes, for each byte that it keeps."""


class Term(NamedTuple):
    """A deterministic payer, and what each of its pays adds to each channel. Channel 0 is the win."""

    payer: PayAutomaton
    scales: tuple[int, ...]


class Edges(NamedTuple):
    sources: Array
    targets: Array
    weights: Array
    gains: list[Array]
    """By channel."""
    size: int
    """How many configurations they lead to."""


class _Field(NamedTuple):
    word: int
    shift: int
    bits: int

    def of(self, words: Sequence[Array]) -> Array:
        return (words[self.word] >> self.shift) & ((1 << self.bits) - 1)


def _fields(sizes: Sequence[int]) -> list[_Field]:
    fields, word, shift = [], 0, 0
    for size in sizes:
        bits = (size - 1).bit_length()
        word, shift = (word + 1, 0) if shift + bits > 63 else (word, shift)
        fields.append(_Field(word, shift, bits))
        shift += bits
    return fields


@lru_cache(maxsize=256)
def _tables(automaton: Automaton, level: int) -> Array:
    """The next state and the pay, each by state and letter."""
    states, letters = range(len(automaton.arcs[level])), automaton.alphabets[level]
    steps = [[automaton.step(level, state, letter) for letter in letters] for state in states]
    return np.array(steps, np.int64).transpose(2, 0, 1)


class Sweep:
    """The graph of configurations. With `within`, it lacks the edges that only windows which win more can take."""

    def __init__(
        self,
        terms: Sequence[Term],
        channels: int,
        window: WindowLaw,
        contexts: Contexts,
        task: Task,
        within: int | None = None,
    ) -> None:
        self.contexts, self.task = contexts, task
        self.terms, self._channels, self._window, self._within = terms, channels, window, within
        self.least = np.zeros(len(contexts.starts), np.int64)
        """With `within`: the least win on the way to each of the latest configurations."""
        self.bound = sum(term.payer.automaton.bound * max(term.scales) for term in terms)
        """No channel's total is larger."""
        self.edges: list[Edges] = []
        self._bytes = 0
        self._fields = _fields([len(contexts.starts)] + [2] * len(terms))
        self._words = [np.zeros(len(contexts.starts), np.int64) for _ in range(self._fields[-1].word + 1)]
        self._words[0] += np.arange(len(contexts.starts))
        for field in self._fields[1:]:
            self._words[field.word] += 1 << field.shift

    @property
    def ends(self) -> Array:
        """The context of each configuration after the last reel."""
        return self._fields[0].of(self._words)

    def grown(self, allowance: float = inf) -> bool:
        """Go on for at most so many seconds, and say whether the last reel was reached."""
        if self.bound >= LIMIT:
            raise OutOfReach(f"the pays of {self._window.slot.name!r} have too many digits to list", self.task.where)
        while (at := len(self.edges)) < len(self._window.reels):
            allowance -= self._cost(at, len(self._words[0]))
            if allowance < 0:
                return False
            self._grow(at)
        return True

    def _cell(self, payers: int) -> float:
        return (_MERGED_CELL if self._within is None else _SIFTED_CELL) + payers * _PAYER_CELL

    def _cost(self, at: int, configurations: int) -> float:
        if at == len(self._window.reels):
            return 0
        bundles = self.contexts.bundles[at]
        columns = sum(len(bundles[bundle]) for bundle, _ in max(self.contexts.moves[at], key=len))
        live = sum(len(term.payer.automaton.arcs[at]) > 1 for term in self.terms)
        return configurations * (columns if live else len(bundles)) * self._cell(live)

    def _grow(self, at: int) -> None:
        task, count = self.task, len(self._words[0])
        task.foresee(self._cost(at, count))
        fields = _fields([self.contexts.after(at)] + [term.payer.automaton.after(at) for term in self.terms])
        pieces: list[list[Array]] = []
        found: list[list[Array]] = []
        done = held = reached = 0
        for covered, sources, weights, words, gains in self._chunks(at, fields):
            kept, targets = distinct(words)
            order, new = grouped([sources.astype(np.int64) << 32 | targets, *gains])
            cuts = np.flatnonzero(new)
            first = order[cuts]
            summed = np.add.reduceat(weights[order], cuts) if len(cuts) else weights
            pieces.append([sources[first], targets[first] + reached, summed, *(gain[first] for gain in gains)])
            found.append(kept)
            reached += len(kept[0])
            held += sum(each.nbytes for each in (*pieces[-1], *kept, *kept))
            done += covered
            task.hold(_COPIES * (self._bytes + held * (count / max(1, done) if len(pieces) > 20 else 1)))
            task.report(at * count + done, len(self._window.reels) * count)
        words, places = distinct([np.concatenate(each) for each in zip(*found, strict=True)])
        del found
        if self._sort_alike(at, words, fields):
            words, again = distinct(words)
            places = again[places]
        sources, targets, weights, *gains = (np.concatenate(each) for each in zip(*pieces, strict=True))
        self.edges.append(Edges(sources, places[targets], weights, gains, len(words[0])))
        self._bytes += sum(each.nbytes for each in (sources, targets, weights, *gains))
        self._words, self._fields = words, fields
        if self._within is not None:
            before, self.least = self.least, np.full(len(words[0]), LIMIT)
            np.minimum.at(self.least, self.edges[-1].targets, before[sources] + gains[0])

    def _sort_alike(self, at: int, words: list[Array], fields: list[_Field]) -> bool:
        """Sort the states of lines that go on alike, since it no longer matters which of them is in which state."""
        alike: dict[object, list[_Field]] = {}
        for (payer, scales), field in zip(self.terms, fields[1:], strict=True):
            if field.bits:
                alike.setdefault((payer.automaton, payer.sees[at + 1 :], scales), []).append(field)
        groups = [group for group in alike.values() if len(group) > 1]
        for group in groups:
            states = np.stack([field.of(words).astype(np.int32) for field in group], axis=1)
            for field, change in zip(group, (np.sort(states, axis=1) - states).T, strict=True):
                words[field.word] += change.astype(np.int64) << field.shift
        return bool(groups)

    def _chunks(self, at: int, fields: list[_Field]) -> Iterator[tuple[int, Array, Array, list[Array], list[Array]]]:
        """Some configurations with every column: how many, then each pair's source, weight, new words and gains."""
        reel, bundles, moves = self._window.reels[at], self.contexts.bundles[at], self.contexts.moves[at]
        live = [n for n, term in enumerate(self.terms) if len(term.payer.automaton.arcs[at]) > 1]
        automata = {self.terms[n].payer.automaton for n in live}
        self.task.spend(len(live) * (len(reel.columns) + 100) * STEP / 4)
        tables = {automaton: _tables(automaton, at) for automaton in automata}
        read = [np.array(self.terms[n].payer.letters[at]) for n in live]
        all_weights = wrapped(reel.weights, holding(sum(reel.weights)))
        contexts = self._fields[0].of(self._words)
        # Contexts that differ in the top reel's next cell meet different columns.
        by_top: dict[tuple[int, ...], list[int]] = {}
        for context, leaving in enumerate(moves):
            if leaving:
                by_top.setdefault(tuple(bundle for bundle, _ in leaving), []).append(context)
        for open_bundles, members in by_top.items():
            columns = np.concatenate([bundles[bundle] for bundle in open_bundles])
            nth = np.repeat(np.arange(len(open_bundles)), [len(bundles[bundle]) for bundle in open_bundles])
            (nth, *letters), places = distinct([nth, *(each[columns] for each in read)])
            weights = np.zeros(len(nth), all_weights.dtype)
            np.add.at(weights, places, all_weights[columns])
            following = np.zeros((len(moves), len(open_bundles)), np.int64)
            following[members] = [[context for _, context in moves[member]] for member in members]
            additions = []
            for n, seen in zip(live, letters, strict=True):
                states, pays = (table[:, seen] for table in tables[self.terms[n].payer.automaton])
                adds = [(fields[n + 1].word, states << fields[n + 1].shift)]
                adds += [(at - self._channels, pays * scale) for at, scale in enumerate(self.terms[n].scales)]
                additions.append((self._fields[n + 1], [(place, table) for place, table in adds if table.any()]))
            rows, step = np.flatnonzero(np.isin(contexts, members)).astype(np.int32), max(1, _CHUNK // len(nth))
            for start in range(0, max(1, len(rows)), step):
                chunk = rows[start : start + step]
                self.task.spend(len(chunk) * len(nth) * self._cell(len(live)))
                out = np.zeros((fields[-1].word + 1 + self._channels, len(chunk), len(nth)), np.int64)
                out[0] = following[contexts[chunk]][:, nth]
                _add_states(out, [each[chunk] for each in self._words], additions)
                flat = [np.repeat(chunk, len(nth)), np.tile(weights, len(chunk)), *(each.ravel() for each in out)]
                if self._within is not None:
                    kept = np.flatnonzero(out[-1] <= self._within - self.least[chunk, None])
                    self.task.spend(len(kept) * 2 * _MERGED_CELL)
                    flat = [each[kept] for each in flat]
                yield len(chunk), flat[0], flat[1], flat[2 : -self._channels], flat[-self._channels :]


def _add_states(out: Array, words: list[Array], additions: list[tuple[_Field, list[tuple[int, Array]]]]) -> None:
    for field, adds in additions:
        states = field.of(words)
        running = np.flatnonzero(states)
        for place, table in adds:
            if 3 * len(running) > len(states):
                out[place] += table.take(states, 0)
            else:
                out[place][running] += table.take(states[running], 0)

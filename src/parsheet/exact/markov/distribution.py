"""Evaluates the graph over power series: the chance of each total, up to a limit.

Amounts are counted in their greatest common unit, and each node's series from the least amount that its paths can
have, so that penalties and wagers need no negative powers. A node's series is only as long as the limit can use.
A loop is solved by elimination, and a recursion by going deeper until nothing changes. Exact series are tried first;
where they would be too long, or are irrational, the terms are rounded and the error is bounded.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count, pairwise
from math import gcd, inf, lcm
from statistics import median
from typing import Any, TypeAlias

from flint import arb, fmpq

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Chain
from parsheet.exact.algebra.products import Multiplier, Product
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, rational
from parsheet.exact.algebra.series import Dense, Rounded, Series, Sparse, TooCostly, Truncation
from parsheet.exact.markov.longest_paths import highest, lowest
from parsheet.exact.markov.moments import Solver
from parsheet.exact.statespace.graph import Rule
from parsheet.exact.statespace.transitions import Step, View
from parsheet.model.values import Number, tidy

MAX_LENGTH = 2**21
"""Terms of a dense series."""
_TREND = 8
_NEGLIGIBLE = fmpq(1, 10**19)
_SHORTEST, _TELLING = 64, 0.02
"""The length at which an exact recursion starts, and the seconds from which its cost is extrapolated."""
Terms: TypeAlias = dict[int, list[tuple[Product, tuple[int, ...]]]]
"""For each node, its rules: what is known of each, and the nodes of its own component that multiply that."""
_NONE = Product(ZERO, 0, {})
Ends: TypeAlias = list[tuple[int, Scalar]]


@dataclass(frozen=True)
class Listing:
    """Amounts in order, with weights out of `total`. Together they fall short of their chances by at most `error`."""

    wins: list[tuple[Number, int]]
    total: int
    error: fmpq

    def expect(self, value: Callable[[Number], Number], largest: Number = 1) -> Scalar:
        """The sum of chance times value, for values no further than `largest` from 0."""
        found = rational(sum(value(win) * weight for win, weight in self.wins)) / self.total
        return arb(found) + arb(0, self.error * rational(largest)) if self.error else found

    def chance(self, test: Callable[[Number], bool]) -> Scalar:
        return self.expect(test)


class DistributionSolver:
    """Lists the amount in a view, or with `sign` -1 its negative, over the paths to some exits, each with a share."""

    def __init__(self, solver: Solver, ends: Ends, view: View, sign: int = 1) -> None:
        self.solver, self.ends, self.view, self.sign = solver, ends, view, sign
        whole = View(view.net)
        lows = lowest(solver, whole) if sign > 0 else [-each for each in highest(solver, whole)]
        if any(lows[at] == -inf for at, _ in ends):
            raise OutOfReach("a round's losses have no limit, so the chance of each result cannot be listed")
        self.steps = {step for rules in solver.rules for *_, step in rules if step.moves_money}
        grains = {
            each
            for step in self.steps
            for _, amount, prize in step.seen(whole)
            for each in (amount, *(prize.grain() if prize else ()))
        }
        common = lcm(*(each.denominator for each in grains))
        self.unit = tidy(Fraction(gcd(*(int(each * common) for each in grains)) or 1, common))
        self.lows = [0 if each == -inf else each // self.unit for each in lows]
        self.least = cache(lambda step: (step.least(whole) if sign > 0 else -step.most(whole)) // self.unit)
        self.start = min(self.lows[at] for at, _ in ends)
        self.seconds = 0.0
        """What the last listing cost."""
        self._failed: list[tuple[type[Series], int, float]] = []
        """Forms that did not reach a length in some seconds, and so will not reach further in less."""

    def listing(self, up_to: Number, seconds: float, *, exactly: float = 3.0) -> Listing:
        """Exact series may take `exactly` seconds before rounded ones take their place."""
        return self._listings([self.ends], up_to, seconds, exactly)[0]

    def apart(self, up_to: Number, seconds: float) -> list[Listing]:
        """A listing for each end."""
        return self._listings([[each] for each in self.ends], up_to, seconds, seconds)

    def _listings(self, groups: list[Ends], up_to: Number, seconds: float, exactly: float) -> list[Listing]:
        work, length = self.solver.work, up_to // self.unit - self.start + 1
        if length <= 0:
            return [Listing([], 1, ZERO)] * len(groups)
        few = sum(len(step.terms) + sum(300 for *_, prize in step.terms if prize) for step in self.steps) < 300
        attempts: list[tuple[type[Series], float]] = [(Sparse, 0.1)] * few
        attempts += [(Dense, exactly), (Rounded, seconds)] if length <= MAX_LENGTH else []
        attempts += [(Sparse, seconds)] * (length > 10_000)
        for form, allowed in attempts:
            cut = Truncation(work.part(min(allowed, seconds, max(work.left, 0.05))))
            if any(form is each and length >= at and cut.work.seconds <= took for each, at, took in self._failed):
                continue
            try:
                evaluation = _Evaluation(self, form, cut, length)
                found, cut.length = evaluation.run(), length
                return [self._listed(evaluation, found, ends) for ends in groups]
            except TooCostly:
                self._failed.append((form, length, cut.work.seconds))
            finally:
                work.book(cut.work.spent)
                self.seconds = cut.work.spent
        raise work.exceeded(f"listing the chance of each win up to {float(up_to):,.0f}")

    def _listed(self, evaluation: "_Evaluation", found: dict[int, Product], ends: Ends) -> Listing:
        chances = self.solver.chances(self.view)
        total = evaluation.multiplier.series(
            evaluation.value(found, at).times(Product(share, self.lows[at] - self.start, {})) for at, share in ends
        )
        terms, out_of = total.terms()
        mass = sum((share * chances[at] for at, share in ends), ZERO)
        error = total.shortfall(mass) if isinstance(total, Rounded) else ZERO
        return Listing([(tidy((self.start + power) * self.unit), weight) for power, weight in terms], out_of, error)

    def shift(self, at: int, rule: Rule) -> int:
        source, callee, _, step = rule
        return int(self.lows[source] + self.lows[callee] + self.least(step) - self.lows[at])


class _Evaluation:
    def __init__(self, lister: DistributionSolver, form: type[Series], cut: Truncation, length: int) -> None:
        self.lister, self.form, self.cut, self.solver = lister, form, cut, lister.solver
        self.chances, self.mass = self.solver.chances(lister.view), self.solver.masses(lister.view)
        self.longest = length
        self.lengths = {at: length - (lister.lows[at] - lister.start) for at, _ in lister.ends}
        self.last_use = dict.fromkeys(self.lengths, len(self.solver.components))
        self.needed: list[tuple[int, list[int], int]] = []
        for index, component in reversed(list(enumerate(self.solver.components))):
            size = max(self.lengths.get(at, 0) for at in component)
            if size > 0 and self.solver.moneyed[component[0]]:
                self.needed.append((index, component, size))
                for at in component:
                    for rule in filter(self._is_open, self.solver.rules[at]):
                        for each in rule[:2]:
                            self.lengths[each] = max(self.lengths.get(each, 0), size - lister.shift(at, rule))
                            self.last_use.setdefault(each, index)
        self.multiplier = Multiplier(form, cut)
        self._steps: dict[Step, Series] = {}

    def _is_open(self, rule: Rule) -> bool:
        """Whether any round in the view takes a rule."""
        return bool(self.chances[rule[0]] and self.chances[rule[1]] and self.mass(rule[3]))

    def value(self, found: dict[int, Product], at: int) -> Product:
        if at in found:
            return found[at]
        if self.solver.moneyed[at]:  # All of it lies past the limit.
            return Product.of(self.form.made(self.cut, {}, ONE, self.chances[at]))
        return Product(self.chances[at], 0, {})

    def run(self) -> dict[int, Product]:
        found: dict[int, Product] = {}
        spent: list[float] = []
        for done, (index, component, size) in enumerate(reversed(self.needed)):
            self.cut.length = size
            terms = {at: list(self._terms(at, found, set(component))) for at in component}
            calls = {factors[1]: _NONE for each in terms.values() for _, factors in each if len(factors) == 2}
            solve = self._loop if not calls else self._rounded_recursion if self.form is Rounded else self._recursion
            found |= solve(terms, calls)
            for at in component:
                for rule in self.solver.rules[at]:
                    for each in rule[:2]:
                        if self.last_use.get(each) == index:
                            found.pop(each, None)
            spent.append(self.cut.work.spent)
            # Along a chain the series only grow, so what the last steps cost is the least that each later one will.
            if done >= _TREND and _typical(spent) * (len(self.needed) - done) > 3 * self.cut.work.seconds:
                raise TooCostly
            if self.cut.work.spent > 1:
                self.solver.work.progress("listing wins", done, len(self.needed))
        return found

    def _terms(self, at: int, found: dict[int, Product], inner: set[int]) -> Iterator[tuple[Product, tuple[int, ...]]]:
        for rule in filter(self._is_open, self.solver.rules[at]):
            source, callee, scale, step = rule
            powers = {self._step(step): 1} if step.moves_money else {}
            known = Product(scale * self.mass(step), self.lister.shift(at, rule), powers)
            for each in (source, callee):
                known = known.times(self.value(found, each)) if each and each not in inner else known
            yield known, tuple(each for each in (source, callee) if each in inner)

    def _step(self, step: Step) -> Series:
        """The chances of a step's amounts, given that it is taken."""
        if step not in self._steps:
            lister, length = self.lister, self.cut.length
            unit, least, sign = lister.unit, lister.least(step), lister.sign
            weights: dict[int, Number] = {}
            for weight, amount, prize in step.seen(lister.view):
                wins = prize.wins((least + self.longest) * unit - amount) if prize else {0: 1}
                for win, ways in wins.items():
                    power = int(sign * (amount + win) // unit - least)
                    weights[power] = weights.get(power, 0) + weight * ways
            self.cut.length = self.longest
            self._steps[step] = self.form.made(self.cut, weights, 1 / self.mass(step), ONE)
            self.cut.length = length
        return self._steps[step]

    def _loop(self, terms: Terms, guess: dict[int, Product]) -> dict[int, Product]:
        """Solve a component that is linear once the nodes in `guess` are taken as known."""
        found: dict[int, Product] = {}

        def unknowns(at: int) -> list[int]:
            return [each for _, factors in terms[at] for each in factors if each not in guess]

        for part in components(terms, unknowns):
            rows: dict[int, dict[int, list[Product]]] = {at: {} for at in part}
            given: dict[int, list[Product]] = {at: [] for at in part}
            for at in part:
                for known, factors in terms[at]:
                    waiting = [each for each in factors if each in rows and each not in guess]
                    for each in factors:
                        known = known if each in waiting else known.times(guess[each] if each in guess else found[each])
                    if known.scale:
                        (rows[at].setdefault(waiting[0], []) if waiting else given[at]).append(known)
            if not any(rows.values()):
                found |= {at: self.multiplier.sum(given[at]) if given[at] else _NONE for at in part}
                continue
            series = self.multiplier.series
            entries = {at: {each: series(entry) for each, entry in row.items()} for at, row in rows.items()}
            chain = Chain(entries, self.solver.work, lambda loop: loop.star())
            solved = chain.solve({at: series(each) for at, each in given.items() if each})
            found |= {at: Product.of(solved[at]) if at in solved else _NONE for at in part}
        return found

    def _deeper(self, terms: Terms, guess: dict[int, Product]) -> tuple[dict[int, Product], dict[int, Any]]:
        """Allow one more level of calls. Gives every node, and the series of those in `guess`."""
        found = self._loop(terms, guess)
        calls = {at: self.multiplier.series([found[at]]) for at in guess}
        guess |= {at: Product.of(series) for at, series in calls.items()}
        return found | guess, calls

    def _rounded_recursion(self, terms: Terms, guess: dict[int, Product]) -> dict[int, Product]:
        work, short = self.cut.work, None
        for depth in count(1):
            before = work.spent
            found, calls = self._deeper(terms, guess)
            was, short = short, max(series.shortfall(self.chances[at]) for at, series in calls.items())
            stalled = was is not None and short >= was and depth > len(terms)
            hurried = work.spent + 3 * (work.spent - before) > 0.7 * work.seconds
            if short < _NEGLIGIBLE or stalled or (hurried and short < fmpq(1, 10**9)):
                break
        return found

    def _recursion(self, terms: Terms, guess: dict[int, Product]) -> dict[int, Product]:
        """Exactly, at lengths that double: the short ones show whether the whole can be afforded."""
        work, whole, costs = self.cut.work, self.cut.length, [inf]
        for halvings in reversed(range((whole // _SHORTEST).bit_length() + 1)):
            self.cut.length, before, old = -(-whole >> halvings), work.spent, dict[int, Any]()
            for depth in count(1):
                found, calls = self._deeper(terms, guess)
                if (new := {at: series.terms() for at, series in calls.items()}) == old:
                    break
                if depth > len(guess) + 3 and any(_first(old[at]) != _first(new[at]) for at in new):
                    raise TooCostly
                old = new
            costs.append(cost := work.spent - before)
            if cost > _TELLING and cost * max(2, min(cost / costs[-2], 4)) ** halvings > 2 * work.seconds:
                raise TooCostly
        return found


def _typical(spent: list[float]) -> float:
    """The median cost of the last few steps, given the running total."""
    return median(after - before for before, after in pairwise(spent[-_TREND:]))


def _first(terms: tuple[list[tuple[int, int]], int]) -> Fraction:
    return Fraction(dict(terms[0][:1]).get(0, 0), terms[1])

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
from itertools import pairwise
from math import gcd, inf, lcm
from statistics import median
from typing import Any, TypeAlias

from flint import arb, fmpq

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Chain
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
            try:
                evaluation = _Evaluation(self, form, cut, length)
                found, cut.length = evaluation.run(), length
                return [self._listed(evaluation, found, ends) for ends in groups]
            except TooCostly:
                pass
            finally:
                work.book(cut.work.spent)
                self.seconds = cut.work.spent
        raise work.exceeded(f"listing the chance of each win up to {float(up_to):,.0f}")

    def _listed(self, evaluation: "_Evaluation", found: dict[int, Series], ends: Ends) -> Listing:
        total, chances = evaluation.constant(ZERO), self.solver.chances(self.view)
        for at, share in ends:
            total += evaluation.value(found, at).shifted(self.lows[at] - self.start) * evaluation.constant(share)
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
        self._steps: dict[tuple[Step, fmpq], Series] = {}

    def _is_open(self, rule: Rule) -> bool:
        """Whether any round in the view takes a rule."""
        return bool(self.chances[rule[0]] and self.chances[rule[1]] and self.mass(rule[3]))

    def constant(self, value: Scalar) -> Any:
        return self.form.made(self.cut, {0: 1}, value, value)

    def value(self, found: dict[int, Series], at: int) -> Any:
        if at in found:
            return found[at]
        if self.solver.moneyed[at]:  # All of it lies past the limit.
            return self.form.made(self.cut, {}, ONE, self.chances[at])
        return self.constant(self.chances[at])

    def run(self) -> dict[int, Series]:
        found: dict[int, Series] = {}
        spent: list[float] = []
        for done, (index, component, size) in enumerate(reversed(self.needed)):
            self.cut.length = size
            terms = {at: list(self._terms(at, found, set(component))) for at in component}
            found |= (
                self._recursion(terms)
                if any(len(each) == 2 for t in terms.values() for _, each in t)
                else self._loop(terms, {})
            )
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

    def _terms(self, at: int, found: dict[int, Series], inner: set[int]) -> Iterator[tuple[Any, tuple[int, ...]]]:
        """A node's rules, each as a known series and the nodes of its own component that multiply it."""
        for rule in filter(self._is_open, self.solver.rules[at]):
            source, callee, scale, step = rule
            outer = [each for each in (source, callee) if each and each not in inner]
            factor = ONE if step.moves_money else scale * self.mass(step)
            for each in outer:
                factor = factor if self.solver.moneyed[each] else factor * self.chances[each]
            parts = [self.value(found, each) for each in outer if self.solver.moneyed[each]]
            parts += [self._step(step, scale)] if step.moves_money else []
            parts += [self.constant(factor)] if not parts or factor != 1 or isinstance(factor, arb) else []
            known = parts.pop().shifted(self.lister.shift(at, rule))
            for part in reversed(parts):
                known = known * part
            yield known, tuple(each for each in (source, callee) if each in inner)

    def _step(self, step: Step, scale: fmpq) -> Series:
        if (step, scale) not in self._steps:
            lister, length = self.lister, self.cut.length
            unit, least, sign = lister.unit, lister.least(step), lister.sign
            weights: dict[int, Number] = {}
            for weight, amount, prize in step.seen(lister.view):
                wins = prize.wins((least + self.longest) * unit - amount) if prize else {0: 1}
                for win, ways in wins.items():
                    power = int(sign * (amount + win) // unit - least)
                    weights[power] = weights.get(power, 0) + weight * ways
            self.cut.length = self.longest
            self._steps[step, scale] = self.form.made(self.cut, weights, scale, scale * self.mass(step))
            self.cut.length = length
        return self._steps[step, scale]

    def _loop(self, terms: dict[int, list[tuple[Any, tuple[int, ...]]]], guess: dict[int, Any]) -> dict[int, Any]:
        """Solve a component that is linear once the nodes in `guess` are taken as known."""
        zero = self.constant(ZERO)
        found: dict[int, Any] = {}

        def unknowns(at: int) -> list[int]:
            return [each for _, factors in terms[at] for each in factors if each not in guess]

        for part in components(terms, unknowns):
            rows: dict[int, dict[int, Any]] = {at: {} for at in part}
            given: dict[int, Any] = {}
            for at in part:
                for known, factors in terms[at]:
                    waiting = [each for each in factors if each in rows and each not in guess]
                    for each in factors:
                        known = known if each in waiting else known * (guess[each] if each in guess else found[each])
                    into, key = (rows[at], waiting[0]) if waiting else (given, at)
                    into[key] = into[key] + known if key in into else known
            if any(rows.values()):
                given = Chain(rows, self.solver.work, lambda loop: loop.star()).solve(given)
            found |= {at: given.get(at, zero) for at in part}
        return found

    def _recursion(self, terms: dict[int, list[tuple[Any, tuple[int, ...]]]]) -> dict[int, Any]:
        """Each pass allows one more level of calls."""
        guess = {factors[1]: self.constant(ZERO) for each in terms.values() for _, factors in each if len(factors) == 2}
        short, depth = None, 0
        while True:
            before, depth = self.cut.work.spent, depth + 1
            found = self._loop(terms, guess)
            if self.form is Rounded:
                was, short = short, max(found[at].shortfall(self.chances[at]) for at in guess)
                stalled = was is not None and short >= was and depth > len(terms)
                hurried = self.cut.work.spent + 3 * (self.cut.work.spent - before) > 0.7 * self.cut.work.seconds
                if short < _NEGLIGIBLE or stalled or (hurried and short < fmpq(1, 10**9)):
                    return found
            else:
                changed = [(old, new) for at in guess if (old := guess[at].terms()) != (new := found[at].terms())]
                if not changed:
                    return found
                if depth > len(guess) + 3 and any(_first(old) != _first(new) for old, new in changed):
                    raise TooCostly
            guess = {at: found[at] for at in guess}


def _typical(spent: list[float]) -> float:
    """The median cost of the last few steps, given the running total."""
    return median(after - before for before, after in pairwise(spent[-_TREND:]))


def _first(terms: tuple[list[tuple[int, int]], int]) -> Fraction:
    return Fraction(dict(terms[0][:1]).get(0, 0), terms[1])

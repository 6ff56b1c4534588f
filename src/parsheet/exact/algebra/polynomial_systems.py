"""The least solution of x = F(x), where F sums products of at most two unknowns: the chances in a recursion.

Newton's method from 0 rises to the least solution (Etessami and Yannakakis). Its answer is then proved. If it looks
rational, it is put back in exactly: a solution at which the Jacobian's powers add up is the least one. If not, two
nearby points with F(low) >= low and F(high) <= high enclose it, and the same test at `high` shows it is alone there.

Coefficients may be negative where the system is, in another basis, one with none on its diagonal and nothing below it,
as those of `markov.signed_moments` are. Newton's method does not depend on the basis, so it finds the same solution.
That is proved to be one, exactly or by a step of the interval method that maps a box into itself (Moore, 1966).
"""

from collections.abc import Mapping
from fractions import Fraction
from math import prod
from typing import TypeAlias

from flint import arb, ctx, fmpq

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Chain, Diverges, Rows, solved
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, as_number, between, is_exact, middle, rational
from parsheet.runtime.budget import Budget

Equations: TypeAlias = dict[int, list[tuple[Scalar, tuple[int, ...]]]]
"""For each unknown, its terms: a coefficient and the unknowns that it multiplies."""
Values: TypeAlias = dict[int, Scalar]
_TASK = "working out the retriggers or the recursion"
_GUESSING_BITS, _FEW_EXITS = 2_000, 40
"""A small signed system is solved to this many bits, to see if its solution is rational."""


def least(equations: Equations, work: Budget) -> Values:
    """Raises `Diverges` where the solution is critical: then expected lengths are infinite."""
    positive: set[int] = set()
    while more := {at for at in equations.keys() - positive if any(positive.issuperset(t) for _, t in equations[at])}:
        positive |= more
    live = {at: [term for term in equations[at] if positive.issuperset(term[1])] for at in positive}
    found: Values = dict.fromkeys(equations.keys() - positive, ZERO)
    for component in components(live, lambda at: [each for _, factors in live[at] for each in factors]):
        inner = _substituted({at: live[at] for at in component}, found)
        if not callees(inner):
            found |= given_callees(inner, {}, work)
        elif any(value < 0 for terms in inner.values() for value, _ in terms):
            found |= _signed(inner, work)
        else:
            found |= _nonlinear(inner, work)
    return found


def _substituted(equations: Equations, known: Mapping[int, Scalar]) -> Equations:
    """The equations, with the values that are known taken into the coefficients."""
    return {
        at: [
            (prod((known[e] for e in factors if e in known), start=value), tuple(e for e in factors if e not in known))
            for value, factors in terms
        ]
        for at, terms in equations.items()
    }


def callees(equations: Equations) -> set[int]:
    """Unknowns that make the system linear once they are known."""
    return {factors[1] for terms in equations.values() for _, factors in terms if len(factors) == 2}


def given_callees(equations: Equations, guess: Mapping[int, Scalar], work: Budget) -> Values:
    rows: Rows = {at: {} for at in equations}
    constants = dict.fromkeys(equations, ZERO)
    for at, terms in _substituted(equations, guess).items():
        for value, rest in terms:
            if rest:
                rows[at][rest[0]] = rows[at].get(rest[0], ZERO) + value
            else:
                constants[at] += value
    return solved(rows, constants, work)


def verified(equations: Equations, guess: Mapping[int, Scalar], work: Budget) -> Values | None:
    """The least solution, if the guess gives it."""
    try:
        found = given_callees(equations, guess, work)
        if all(is_exact(found[at]) and found[at] == value for at, value in guess.items()):
            Chain(jacobian(equations, found), work)
            return found
    except Diverges:
        pass
    return None


def jacobian(equations: Equations, at_values: Values) -> Rows:
    rows: Rows = {at: {} for at in equations}
    for at, terms in equations.items():
        for value, factors in terms:
            for place, each in enumerate(factors):
                if other := at_values[factors[1 - place]] if len(factors) == 2 else ONE:
                    rows[at][each] = rows[at].get(each, ZERO) + value * other
    return rows


def _applied(equations: Equations, values: Values) -> Values:
    return {at: sum((value for value, _ in terms), ZERO) for at, terms in _substituted(equations, values).items()}


def _nonlinear(equations: Equations, work: Budget) -> Values:
    near = _newton(equations, work)
    guess = {at: rational(Fraction(as_number(middle(near[at]))).limit_denominator(2**100)) for at in callees(equations)}
    plausible = all(abs(near[at] - value) < near[at] * fmpq(1, 2**230) for at, value in guess.items())
    if plausible and (found := verified(equations, guess, work)):
        return found
    slack = Chain(jacobian(equations, near), work).solve(near)
    for bits in (240, 200, 160, 120, 80):
        low, high = ({at: (near[at] + sign * slack[at] / 2**bits).mid() for at in near} for sign in (-1, 1))
        below, above = _applied(equations, low), _applied(equations, high)
        if all(low[at] > 0 and below[at] >= low[at] and above[at] <= high[at] for at in near):
            Chain(jacobian(equations, high), work)
            return {at: between(low[at], high[at]) for at in near}
    raise Diverges


def _newton(equations: Equations, work: Budget) -> Values:
    values: Values = dict.fromkeys(equations, ZERO)
    size = sum(map(len, equations.values()))
    for _ in range(120):
        work.spend(size * 1e-5, _TASK)
        applied = _applied(equations, values)
        change = Chain(jacobian(equations, values), work).solve({at: arb(applied[at] - values[at]) for at in values})
        values = {at: arb(values[at] + change[at]).mid() for at in values}
        if all(value > 0 and abs(change[at].mid()) < value / 2**250 for at, value in values.items()):
            return values
    if len(equations) > 100 and not all(value > 0 for value in values.values()):
        raise OutOfReach("the retriggers or the recursion have too many cases to work out")
    raise Diverges


def _signed(equations: Equations, work: Budget) -> Values:
    is_rational = all(is_exact(value) for terms in equations.values() for value, _ in terms)
    is_rational &= len(callees(equations)) <= _FEW_EXITS
    bits = _GUESSING_BITS if is_rational else ctx.prec
    near = _chords(equations, bits, work)
    if is_rational:
        exits = {at: Fraction(as_number(middle(near[at]))) for at in callees(equations)}
        guess = {at: value.limit_denominator(2 ** (bits // 3)) for at, value in exits.items()}
        plausible = all(abs(exits[at] - value) * 2 ** (3 * bits // 4) < 1 for at, value in guess.items())
        if plausible and (found := verified(equations, {at: rational(each) for at, each in guess.items()}, work)):
            return found
    applied = _applied(equations, near)
    box = {at: value + arb(0, fmpq(1, 2**160)) for at, value in near.items()}
    change = Chain(jacobian(equations, box), work).solve({at: arb(applied[at] - near[at]) for at in near})
    found = {at: near[at] + change[at] for at in near}
    if not all(box[at].contains(found[at]) for at in near):
        raise OutOfReach("the retriggers or the recursion have too many cases to work out")
    return found


def _chords(equations: Equations, bits: int, work: Budget) -> Values:
    """Newton's method, which keeps each Jacobian until the steps have cost as much as a new one."""
    values: Values = dict.fromkeys(equations, ZERO)
    size, steps = sum(map(len, equations.values())), 2 + len(callees(equations)) // 8
    for done in range(60 * steps):
        work.spend(size * 1e-5, _TASK)
        if done % steps == 0:
            chain = Chain(jacobian(equations, values), work)
        with ctx.workprec(bits):
            applied = _applied(equations, values)
            residual = {at: arb(applied[at] - values[at]).mid() for at in values}
        change = chain.solve(residual)
        with ctx.workprec(bits):
            values = {at: (value + change[at].mid()).mid() for at, value in values.items()}
        step = max(abs(middle(each)) for each in change.values())
        if step * 2 ** (7 * bits // 8) < 1:
            return values
    raise OutOfReach("the retriggers or the recursion have too many cases to work out")

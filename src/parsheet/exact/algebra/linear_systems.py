"""Solves x = A x + b, where A as a rule has no negative entry, by eliminating one state at a time.

Removing a state joins each way in to each way out, times 1 / (1 - its loop). The state that makes the fewest new
entries goes first, and a core that has filled in goes to FLINT's dense solver. Only sums, products and that one
quotient are used, so the same code runs on power series. A loop of 1 or more means that the sum diverges.

If A does have a negative entry, the caller must know that its powers add up. A loop may then be anything, and a
state whose loop is near 1 is left to the dense solver, which pivots.
"""

from collections.abc import Callable, Mapping
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

from flint import arb_mat, fmpq, fmpq_mat

from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, is_exact
from parsheet.runtime.budget import Budget

Rows: TypeAlias = dict[int, dict[int, Any]]
MAX_BITS = 200_000
_DENSE = 24
_TASK = "working out the loops of the rules"


class Diverges(Exception):
    """The expected number of visits to some state is infinite."""


def tamed(value: Scalar, terms: int, work: Budget) -> Scalar:
    """Book the sums that made a value. A fraction that is too long to go on with becomes a ball."""
    bits = value.height_bits() if is_exact(value) else 0
    work.book(terms * (2e-6 + bits**1.5 * 8e-11))
    if bits > MAX_BITS or (bits > 2_000 and not work.allows(work.portion("long fractions"))):
        return arb_mat([[value]])[0, 0]
    return value


def _star(loop: Scalar) -> Scalar:
    if not loop < 1:
        raise Diverges
    return _inverse_gap(loop)


def _inverse_gap(loop: Scalar) -> Scalar:
    return 1 / (1 - loop)


def _is_pivot(loop: Scalar) -> bool:
    return bool(abs(1 - loop) > fmpq(1, 1024))


class Chain:
    """The matrix A, made ready for any b. Entries that are absent, or false, are 0."""

    def __init__(self, rows: Rows, work: Budget, star: Callable[[Any], Any] | None = None) -> None:
        """`rows` is used up. For entries that are not scalars, `star` gives 1 / (1 - x)."""
        self.work, self.is_scalar = work, star is None
        self._steps: list[tuple[int, Any, dict[int, Any], list[tuple[int, Any]]]] = []
        is_signed = self.is_scalar and any(entry < 0 for row in rows.values() for entry in row.values())
        star = star or (_inverse_gap if is_signed else _star)
        users: dict[int, set[int]] = {each: set() for each in rows}
        for at, row in rows.items():
            for each in row:
                users[each].add(at)
        queue = [(len(rows[each]) * len(users[each]), each) for each in rows]
        heapify(queue)
        while queue:
            cost, at = heappop(queue)
            if at not in rows or cost != (now := len(rows[at]) * len(users[at])):
                if at in rows:
                    heappush(queue, (now, at))
            elif self.is_scalar and len(rows) >= _DENSE and 12 * cost > len(rows) ** 2:
                break
            elif not is_signed or _is_pivot(rows[at].get(at, ZERO)):
                for each in self._eliminate(at, rows, users, star):
                    heappush(queue, (len(rows[each]) * len(users[each]), each))
        self._core = list(rows)
        self._dense = [[int(at == each) - rows[at].get(each, ZERO) for each in rows] for at in rows]
        if rows and not is_signed and not all(each > 0 for each in self._solve_core([ONE] * len(rows))):
            raise Diverges

    def _eliminate(self, at: int, rows: Rows, users: dict[int, set[int]], star: Callable[[Any], Any]) -> set[int]:
        row, through = rows.pop(at), users.pop(at) - {at}
        loop = row.pop(at, None)
        again = star(loop) if loop else None
        if again:
            row = {each: again * entry for each, entry in row.items()}
        self.work.spend(len(row) * len(through) * 2e-6, _TASK)
        joined = []
        for user in through:
            into = rows[user]
            joined.append((user, factor := into.pop(at)))
            for each, entry in row.items():
                made = into[each] + factor * entry if each in into else factor * entry
                into[each] = tamed(made, 1, self.work) if self.is_scalar else made
        for each in row:
            users[each].discard(at)
            users[each] |= through
        self._steps.append((at, again, row, joined))
        return through.union(row)

    def _solve_core(self, given: list[Scalar]) -> list[Scalar]:
        size, work = len(given), self.work
        entries = [each for row in self._dense for each in row if each] + given
        matrix: Any = arb_mat
        seconds = size**3 * 1e-7
        if all(map(is_exact, entries)):
            exactly = size**3 * (max(each.height_bits() for each in entries) + 10) ** 1.5 * 5e-10
            if work.allows(2 * exactly):
                matrix, seconds = fmpq_mat, exactly
        work.spend(seconds, _TASK)
        try:
            return list(matrix(self._dense).solve(matrix(size, 1, given)).entries())
        except ZeroDivisionError:
            raise Diverges from None

    def solve(self, given: Mapping[int, Any]) -> dict[int, Any]:
        """The entries of x that are not 0."""
        found = {at: value for at, value in given.items() if value}
        for at, again, _, joined in self._steps:
            if at in found:
                value = found[at] = again * found[at] if again else found[at]
                for user, factor in joined:
                    found[user] = found[user] + factor * value if user in found else factor * value
        if any(at in found for at in self._core):
            found |= zip(self._core, self._solve_core([found.get(at, ZERO) for at in self._core]), strict=True)
        for at, _, row, _ in reversed(self._steps):
            for each, entry in row.items():
                if each in found:
                    found[at] = found[at] + entry * found[each] if at in found else entry * found[each]
            if self.is_scalar and at in found:
                found[at] = tamed(found[at], len(row) + 1, self.work)
        return found


def solved(rows: Rows, given: Mapping[int, Scalar], work: Budget) -> dict[int, Scalar]:
    """Solve one system of any shape, component by component."""
    found: dict[int, Scalar] = {}
    for component in components(rows, rows.__getitem__):
        known = {
            at: sum((entry * found[each] for each, entry in rows[at].items() if found.get(each)), given.get(at, ZERO))
            for at in component
        }
        inner = {at: {each: entry for each, entry in rows[at].items() if each in known} for at in component}
        if len(component) == 1 and not inner[component[0]]:
            found[component[0]] = tamed(known[component[0]], len(rows[component[0]]), work)
        else:
            found |= dict.fromkeys(component, ZERO) | Chain(inner, work).solve(known)
    return found

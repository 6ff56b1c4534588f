"""How a session with a goal and no limit of rounds ends.

The mean number of visits to each cell solves a linear system. A small one is solved in rationals. Without memory its
matrix is constant along the diagonals, and Levinson's recursion solves it in time quadratic in the cells. However it
is solved in floats, what the solution leaves over bounds the error of every chance.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from parsheet.bankroll.fourier import convolved, rounding
from parsheet.bankroll.lattice import Chances, Ending, Lattice
from parsheet.bankroll.pay_distribution import EPSILON, Floats
from parsheet.errors import OutOfReach
from parsheet.runtime.budget import Budget

MOST_DENSE = 5_000
_MOST_EXACT = 250
_TASK = "solving for the visits to every bankroll"
_ENDLESS = "play may go on for ever between ruin and the goal"


def cost(lattice: Lattice) -> float:
    """In seconds."""
    size = (lattice.top or 0) * lattice.walk.states
    if lattice.walk.states == 1:
        return size * 1.5e-5 + size**2 * 2e-9
    return 1e9 if size > MOST_DENSE else size**3 * 6e-11


def ending(lattice: Lattice, work: Budget) -> Ending:
    walk, top = lattice.walk, lattice.top
    assert top is not None
    size = top * walk.states
    if not walk.slack and size <= _MOST_EXACT and size * len(walk.moves) < 200_000:
        bits = max(Fraction(each.chance).denominator.bit_length() for each in walk.moves)
        if size**3 * bits < 3e8:
            return _exactly(lattice, top)
    if cost(lattice) >= 1e9:
        raise OutOfReach("the bankroll and the memory together have too many values to solve for")
    work.spend(cost(lattice), _TASK)
    try:
        with np.errstate(all="ignore"):
            visits, times = (_levinson if walk.states == 1 else _dense)(lattice, top, work)
    except np.linalg.LinAlgError:
        raise OutOfReach(_ENDLESS) from None
    moved, inner = _moved(lattice, visits), slice(walk.loss, walk.loss + top)
    left_over = moved[:, inner] - visits
    left_over[0, lattice.start] += 1
    a_round = lattice.slack + rounding(moved.shape[1]) * walk.states
    error = float(np.abs(left_over).sum() + a_round * np.abs(visits).sum())
    # The mean rounds from the worst place bound what any misplaced chance can do to the visits.
    short = float(np.abs(1 + _moved(lattice, times, backwards=True) - times).max() + a_round * np.abs(times).max())
    if not short < 0.5:
        raise OutOfReach(_ENDLESS)
    moved[:, inner] = 0
    by_state = visits.sum(axis=1)
    error += EPSILON * 64
    longest = float(times.max()) / (1 - short)
    ends, ruined, beyond = moved.sum(axis=0), moved[:, : walk.loss].sum(axis=1), by_state @ lattice.giants
    return Ending(-walk.loss, ends, beyond, lattice.giant or 0, by_state, error, error * longest, ruined)


def _moved(lattice: Lattice, held: Floats, *, backwards: bool = False) -> Floats:
    """Where chances are after a round, from cell -loss on; or `backwards`, each cell's mean of values a round later."""
    walk, top = lattice.walk, held.shape[1]
    steps, pairs = walk.steps + walk.loss, walk.sources * walk.states + walk.targets
    reach = max(walk.loss, int(steps[lattice.near].max(initial=0)))
    found = np.zeros((walk.states, top + reach))
    for pair in np.unique(pairs[lattice.near]):
        source, target = divmod(int(pair), walk.states)
        among = lattice.near & (pairs == pair)
        kernel = np.bincount(steps[among], walk.chances[among], reach + 1).astype(float)
        if backwards:
            found[source] += convolved(held[target, ::-1], kernel)
        else:
            found[target] += convolved(held[source], kernel)
    return found[:, walk.loss : walk.loss + top][:, ::-1] if backwards else found


def _levinson(lattice: Lattice, top: int, work: Budget) -> tuple[Floats, Floats]:
    """The visits from the start, and the mean rounds from each cell.

    The recursion gives the first and the last column of the inverse, and from these the formula of Gohberg and
    Semencul applies the whole inverse by convolutions. One pass serves both systems and uses the narrow band of
    losses, so this is over twice as quick as two calls of SciPy's `solve_toeplitz`.
    """
    walk = lattice.walk
    inside = np.abs(walk.steps) < top
    diagonals = -np.bincount(walk.steps[inside] + top, walk.chances[inside], 2 * top)
    diagonals[top] += 1
    ups, downs = diagonals[:top:-1].copy(), diagonals[top - 1 :: -1][: walk.loss].copy()
    first, last = np.zeros(top), np.zeros(top)  # The last is kept against the right end.
    first[0] = last[-1] = 1 / diagonals[top]
    for size in range(1, top):
        head, tail = first[: size + 1], last[top - size - 1 :]
        over = float(np.einsum("i,i", ups[top - 1 - size :], head[:size]))
        under = float(downs[:size] @ tail[1 : 1 + len(downs)])
        scale = 1 / np.float64(1 - over * under)
        head[:], tail[:] = (head - over * tail) * scale, (tail - under * head) * scale
        if not size % 2048:
            work.progress("solving for the bankroll", size, top)

    def solved(given: Floats) -> Floats:
        def product(lower: Floats, upper: Floats) -> Floats:
            return convolved(lower, convolved(upper, given[::-1])[:top][::-1])[:top]

        shifted = (np.concatenate([[0.0], each[:-1]]) for each in (last, first[::-1]))
        found: Floats = (product(first, last[::-1]) - product(*shifted)) / first[0]
        return found

    return solved(np.eye(1, top, lattice.start)[0]).reshape(1, -1), solved(np.ones(top))[::-1].reshape(1, -1)


def _entries(lattice: Lattice, top: int) -> list[tuple[Any, Any, int]]:
    """For each move, the rows that it leads from and the columns that it leads to, within the lattice."""
    walk, found = lattice.walk, []
    for at in np.flatnonzero(np.abs(walk.steps) < top).tolist():
        step = int(walk.steps[at])
        cells = np.arange(max(0, -step), min(top, top - step))
        found.append((walk.sources[at] * top + cells, walk.targets[at] * top + cells + step, int(at)))
    return found


def _dense(lattice: Lattice, top: int, work: Budget) -> tuple[Floats, Floats]:
    size = top * lattice.walk.states
    matrix = np.eye(size)
    for rows, columns, at in _entries(lattice, top):
        matrix[rows, columns] -= lattice.walk.chances[at]
    visits = np.linalg.solve(matrix.T, np.eye(1, size, lattice.start)[0])
    return visits.reshape(-1, top), np.linalg.solve(matrix, np.ones(size)).astype(float).reshape(-1, top)


def _exactly(lattice: Lattice, top: int) -> Ending:
    walk, size = lattice.walk, top * lattice.walk.states
    chances = [fmpq(*each.chance.as_integer_ratio()) for each in walk.moves]
    matrix, given = fmpq_mat(size, size), fmpq_mat(size, 1)
    given[lattice.start, 0] = 1
    for at in range(size):
        matrix[at, at] = 1
    for rows, columns, at in _entries(lattice, top):
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            matrix[column, row] -= chances[at]
    try:
        visits: Chances = np.array(matrix.solve(given).entries(), object).reshape(-1, top)
    except ZeroDivisionError:
        raise OutOfReach(_ENDLESS) from None
    ends = np.zeros((walk.states, walk.loss + top + int(walk.steps[lattice.near].max(initial=0))), object)
    for at in np.flatnonzero(lattice.near).tolist():
        ends[walk.targets[at], walk.loss + walk.steps[at] :][:top] += visits[walk.sources[at]] * chances[at]
    ends[:, walk.loss : walk.loss + top] = 0
    by_state = visits.sum(axis=1)
    beyond = sum(
        each * fmpq(*giant.as_integer_ratio()) for each, giant in zip(by_state, lattice.exact_giants, strict=True)
    )
    ruined = ends[:, : walk.loss].sum(axis=1)
    return Ending(-walk.loss, ends.sum(axis=0), beyond, lattice.giant or 0, by_state, 0.0, 0.0, ruined)

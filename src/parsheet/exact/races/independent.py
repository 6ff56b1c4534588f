"""A race in which nobody's turns depend on anybody else's, for any number of players.

All follows from S(t), the chance that one player alone has not finished in t turns: the first i players of n have
had t + 1 turns and the others t, with nobody finished, with chance S(t + 1)^i S(t)^(n - i). If a turn leaves the
score alone with the same chance q everywhere, and otherwise never returns to an earlier score, then S(t) is q^t
times a polynomial in t. So is each product, and the infinite sum over t has a closed form in its first few terms.
"""

from collections.abc import Iterator
from itertools import count
from math import comb

from flint import arb, fmpq, fmpq_poly

from parsheet.errors import OutOfReach
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.scalars import ONE, ZERO, Scalar, between, figure, is_exact
from parsheet.exact.markov.moments import Solver
from parsheet.exact.races.states import WON, RaceSpace
from parsheet.exact.statespace.transitions import PAYS
from parsheet.results import Distribution, RaceResult, WinChance
from parsheet.runtime.budget import ALLOWANCES, Budget

SMALL_TAIL = ONE / 10**12
MOST_TURNS = 200_000
_EXACT_SECONDS = ALLOWANCES["exact race"]
_TASK = "following the race"


def independent_race(alone: RaceSpace, solver: Solver, distribution: bool) -> RaceResult | None:
    """None where the turns are not of the kind that this can sum."""
    chances, work = solver.chances(PAYS), solver.work
    rows: dict[int, dict[int, Scalar]] = {at: {} for at in range(len(alone.states))}
    for at, row in rows.items():
        for end, to in zip(alone.roots[at].exits, alone.after[at], strict=True):
            row[to] = row.get(to, ZERO) + chances[end]
    stays = [row.pop(at, ZERO) for at, row in rows.items()]
    order = list(components(rows, lambda at: rows[at].keys() - {WON}))
    if not all(is_exact(each) for row in rows.values() for each in row.values()) or len(order) < len(rows):
        return None
    if not all(is_exact(each) and each == stays[0] for each in stays) or stays[0] == 1:
        return None
    scoring = {WON: fmpq_poly([1])}
    for (at,) in order:
        sizes = (scoring[to].length() * (scoring[to].denom().bit_length() + 200) for to in rows[at])
        work.spend(sum(sizes) * 5e-10, _TASK)
        onward = sum((scoring[to] * chance for to, chance in rows[at].items()), fmpq_poly())
        scoring[at] = onward.left_shift(1) / (1 - stays[0])
    player, players = _Player(scoring[0], stays[0], work), alone.race.players
    sums = player.exact_sums(players) or player.near_sums(players)
    wins = tuple(figure(sums[at] - sums[at + 1]) for at in range(players))
    return RaceResult(wins, figure(sum(sums[:players])), player.length(players) if distribution else None)


class _Player:
    def __init__(self, scoring: fmpq_poly, stays: fmpq, work: Budget) -> None:
        """`scoring` is the generating function of the number of turns that change the score."""
        self.stays, self.work, self.most = stays, work, scoring.degree()
        needs_more, left = [], ONE
        for chance in scoring.coeffs()[:-1]:
            left -= chance
            needs_more.append(left)
        self.needs_more = needs_more

    def unfinished(self, length: int) -> list[fmpq]:
        """S(t) for each t below `length`. Its generating function is a polynomial over (1 - q z) ** most."""
        top, power, stays = fmpq_poly(), ONE, self.stays
        for turns, chance in enumerate(self.needs_more):
            top = top * fmpq_poly([1, -stays]) + fmpq_poly([chance * power]).left_shift(turns)
            power *= 1 - stays
        bits = length * stays.height_bits() + top.denom().bit_length()
        self.work.spend(length * bits**1.3 * 3e-9, _TASK)
        inverse = fmpq_poly([comb(self.most - 1 + t, t) * stays**t for t in range(length)])
        found: list[fmpq] = top.mul_low(inverse, length).coeffs()
        return found + [ZERO] * (length - len(found))

    def exact_sums(self, players: int) -> list[Scalar] | None:
        """For each i from 0 to n, the sum over t of S(t + 1)^i S(t)^(n - i)."""
        size, ratio = players * (self.most - 1) + 1, self.stays**players
        bits = players * (size * self.stays.height_bits() + max(each.height_bits() for each in self.needs_more))
        if (seconds := players * size * bits**1.4 * 1e-9) > _EXACT_SECONDS or not self.work.allows(2 * seconds):
            return None
        self.work.spend(seconds, _TASK)
        left = self.unfinished(size + 1)
        # Multiplying by (1 - ratio z) ** size leaves a polynomial, whose value at 1 gives the whole sum.
        weights, running = [], ZERO
        for term in (fmpq_poly([1, -ratio]) ** size).coeffs()[:size]:
            running += term
            weights.append(running)
        weights += [running] * (size - len(weights))
        return [
            sum(left[t + 1] ** at * left[t] ** (players - at) * weights[size - 1 - t] for t in range(size))
            / (1 - ratio) ** size
            for at in range(players + 1)
        ]

    def _near(self) -> Iterator[Scalar]:
        """S(0), S(1) and so on, as balls."""
        counts, stays = [arb(1)] + [arb(0)] * (self.most - 1), arb(self.stays)
        for _ in range(MOST_TURNS):
            self.work.spend(self.most * 3e-6, _TASK)
            yield sum(each * chance for each, chance in zip(counts, self.needs_more, strict=True))
            shifted = [arb(0), *counts]
            counts = [each * stays + before * (1 - stays) for each, before in zip(counts, shifted, strict=False)]
        raise OutOfReach(f"the race may last more than {MOST_TURNS:,} turns a player")

    def near_sums(self, players: int) -> list[Scalar]:
        sums, chances = [ZERO] * (players + 1), self._near()
        before = next(chances)
        while not before**players < ONE / 10**30:
            after = next(chances)
            sums = [each + after**at * before ** (players - at) for at, each in enumerate(sums)]
            before = after
        # From anywhere, a player finishes in at most this many turns on average.
        rest = between(ZERO, before**players * self.most / (1 - self.stays))
        return [each + rest for each in sums]

    def length(self, players: int) -> Distribution:
        turns = next(t for t, each in zip(count(), self._near(), strict=False) if each**players < SMALL_TAIL)
        left: list[Scalar]
        if players * turns * self.stays.height_bits() < 5_000:
            left = self.unfinished(turns + 1)
        else:
            left = [each for _, each in zip(range(turns + 1), self._near(), strict=False)]
        going = [left[t + 1] ** at * left[t] ** (players - at) for t in range(turns) for at in range(players)]
        going.append(left[turns] ** players)
        chances = ((at, going[at - 1] - going[at]) for at in range(1, len(going)))
        return Distribution(tuple(WinChance(at, figure(each)) for at, each in chances if each > 0), figure(going[-1]))

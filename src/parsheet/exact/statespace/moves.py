"""Every way on from a position that draws, with its chance."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import lcm

from parsheet.errors import GameError, OutOfReach
from parsheet.exact.enumeration.draw_sums import sums_of
from parsheet.exact.enumeration.jobs import Hands
from parsheet.exact.statespace.abstract_pool import AbstractPool
from parsheet.exact.statespace.abstract_roll import AbstractRoll, PaidRoll, Tail
from parsheet.exact.statespace.abstract_values import frozen
from parsheet.exact.statespace.abstraction import MAX_THRESHOLD, Abstraction
from parsheet.exact.statespace.cell_moves import CELL_DRAWS, cell_moves
from parsheet.exact.statespace.positions import Hop, Move, Position, Runner, Site, free_serials, tell
from parsheet.exact.statespace.scan_moves import ScanMoves
from parsheet.exact.statespace.spin_moves import SpinMoves
from parsheet.exact.statespace.transitions import Term
from parsheet.machine.draws import Draw, deck_number, probability, requested
from parsheet.model.exploding_dice import roll_of
from parsheet.model.sources import Dice
from parsheet.model.values import Number, Value, text, tidy
from parsheet.rules.effects import Footprint
from parsheet.rules.ir import Const

FEW_HANDS, MANY_HANDS = 300, 20_000
"""A pool with few cases is simply listed, and one with many is scanned if it must be listed."""
_SCANNABLE, _HANDS_A_STATE = 50_000_000, 4_000


class Moves:
    def __init__(self, runner: Runner, footprint: Footprint, abstraction: Abstraction) -> None:
        self.runner, self.abstraction, self.program = runner, abstraction, runner.program
        self.scanner = ScanMoves(runner, footprint, abstraction)
        self.spins = SpinMoves(runner, self.scanner, abstraction)
        self._tails: dict[Hashable, Tail] = {}
        self._costs: defaultdict[Site, deque[float]] = defaultdict(lambda: deque(maxlen=3))
        self._walked: Counter[Hashable] = Counter()

    def moves(self, position: Position) -> list[Move]:
        """For any position that does not deal from a deck."""
        if position.moves is None:
            work = self.runner.work
            if len(costs := self._costs[position.site]) == costs.maxlen and not position.fork:
                # Give up now if the positions that are known to be waiting here would not fit.
                work.task("listing every outcome").foresee(min(costs) * self.runner.unexpanded[position.site] / 2)
            before = work.spent
            position.moves = self._moves(position)
            self.runner.unexpanded[position.site] -= 1
            if position.op.name != "spin":  # Most of a spin's work serves all later ones.
                costs.append(work.spent - before)
        return position.moves

    def _moves(self, position: Position) -> list[Move]:
        name, args = position.op.name, position.args
        if position.fork:
            subject = position.fork.subject
            return self._paid(position, subject) if isinstance(subject, AbstractRoll) else self._revealed(position)
        if name == "spin":
            return self.spins.moves(position)
        if name in CELL_DRAWS:
            return cell_moves(self.runner, position)
        if name in ("remove", "reshuffle"):
            deck_number(self.program, args[0])  # It raises, as a deck would not have come here.
        if name == "odds":
            chance = probability(args[0])
            return self._following(position, [(True, chance.numerator), (False, chance.denominator - chance.numerator)])
        draw = requested(self.runner.machine, name, args)
        if isinstance(draw.source, Dice):
            return self._rolled(position, draw.source, draw.count)
        if name == "draw":
            return self._following(position, zip(draw.values, draw.weights, strict=True))
        return self.several(position, draw)

    def _following(self, position: Position, outcomes: Iterable[tuple[Value, int]]) -> list[Move]:
        after = self.runner.after
        return self._gathered((outcome, weight, after(position, outcome)) for outcome, weight in outcomes if weight)

    def _gathered(self, hops: Iterable[tuple[Value, int, Hop]]) -> list[Move]:
        terms: dict[Position, list[Term]] = {}
        outcomes, total = {}, 0
        for outcome, weight, (reward, to) in hops:
            if to not in terms:
                terms[to], outcomes[to] = [], outcome
            terms[to].append((weight, reward, None))
            total += weight
        return self.runner.gathered(terms, outcomes, total)

    def several(self, position: Position, draw: Draw) -> list[Move]:
        """The sum or the pool of some draws, where nothing else will need to know which they were."""
        hands, work = hands_of(draw), self.runner.work
        if position.op.name == "total":
            sums = sums_of(hands, work)
            return self._paid_at_once(position, sums) or self._following(position, sums.items())
        if hands.size > FEW_HANDS and position.site not in self.abstraction.listed:
            remembers = position.site in self.abstraction.remembering
            return self._following(
                position, [(AbstractPool.drawn(position.site, hands, remembers, *free_serials(position, 1)), 1)]
            )
        if hands.size > MANY_HANDS:
            return self.scanner.moves(position, hands)
        return self._following(position, hands)

    def _paid_at_once(self, position: Position, sums: dict[Number, int]) -> list[Move] | None:
        """For `pay(draw(x, n))`, where what follows is the same for every sum, and so is run once."""
        function, pc, _ = position.frames[-1]
        drawn, then = position.op.target, function.code[pc + 1]
        if then.name != "pay" or then.args[0] != drawn or drawn in function.live[pc + 2]:
            return None
        if not isinstance(label := then.args[1], Const) or any(type(each) not in (int, Fraction) for each in sums):
            return None
        try:
            rest, to = self.runner.after(position, 0)
        except GameError:  # It is met again, with a sum that can really be drawn.
            return None
        name = text(label.value)
        self.runner.work.spend(len(sums) * 3e-6, "listing every outcome")
        return self._gathered(
            (each, weight, Hop(rest.paying(each, name), to)) for each, weight in sums.items() if weight
        )

    def _revealed(self, position: Position) -> list[Move]:
        assert position.fork
        pool: AbstractPool = position.fork.subject
        asked = position.fork.detail
        if position.op.name == "index" and pool.hands.size <= _SCANNABLE:
            # Rules that walk through a hand and keep what they see make a state for every way that it can begin.
            self._walked[pool.site] += 1 + len(pool.hands.values) // 8
            if self._walked[pool.site] > 500 + pool.hands.size // _HANDS_A_STATE:
                raise pool.escaped()
        if isinstance(asked, range):
            spread = pool.hands.values[-1] - pool.hands.values[0] + 1
            kept = len(asked) if len(asked) == pool.hands.count else pool.hands.count**2
            self.runner.work.spend(kept * len(asked) * spread * len(pool.hands.values) * 1e-9, "summing this pool")
        return self._gathered(
            (
                None,
                weight,
                self.runner.edited(position, partial(tell, serial=pool.serial, known=known), position.memory),
            )
            for weight, known in replace(pool, known=pool.forgetting()).split(asked)
        )

    def _rolled(self, position: Position, dice: Dice, throws: int) -> list[Move]:
        if not throws:
            return self._following(position, [(() if position.op.name == "pool" else 0, 1)])
        site, roll = (position.site, dice), roll_of(dice, throws)
        if position.op.name != "pool" and roll.most is not None:
            return self._by_chances(position, list(roll.chances(roll.most).items()))
        if position.op.name == "pool" or self.spins.chooses:
            raise OutOfReach(f"the dice {dice.name!r} explode, so their outcomes cannot be listed")
        if (reach := self.abstraction.thresholds.get(site, 1)) > MAX_THRESHOLD:
            raise OutOfReach(f"the rules tell apart more than {MAX_THRESHOLD:,} outcomes of the dice {dice.name!r}")
        start = max(roll.least + reach, 1)
        listed = roll.chances(start - 1)
        tail = self._tails.setdefault((site, throws), Tail.past(site, roll, listed, start))
        outcomes = [*listed.items(), (AbstractRoll(start, ((free_serials(position, 1)[0], tail, 1),)), tail.chance)]
        return self._by_chances(position, outcomes)

    def _by_chances(self, position: Position, outcomes: Sequence[tuple[Value, Number]]) -> list[Move]:
        scale = lcm(*(chance.denominator for _, chance in outcomes))
        return self._following(position, [(outcome, int(chance * scale)) for outcome, chance in outcomes])

    def _paid(self, position: Position, roll: AbstractRoll) -> list[Move]:
        for function, pc, values in position.frames:
            for register, value in zip(function.live[pc], values, strict=True):
                is_needed = register in function.live[pc + 1] and register != function.code[pc].target
                if is_needed and isinstance(value, AbstractRoll) and value.serials & roll.serials:
                    raise OutOfReach("an exploding roll is used again after it is paid; pay it last")
        reward, to = self.runner.after(position, None)
        paid = reward._replace(total=tidy(reward.total + roll.floor), hit=True)
        return self.runner.gathered({to: [(1, paid, PaidRoll(roll, text(position.args[1])))]}, {to: None}, 1)


def hands_of(draw: Draw) -> Hands:
    weights: dict[Hashable, tuple[Value, int]] = {}
    for key, value, weight in zip(frozen(draw.values), draw.values, draw.weights, strict=True):
        if weight:
            weights[key] = (value, weight + weights.get(key, (value, 0))[1])
    ordered = sorted(weights.values(), key=lambda each: each[0]) if draw.count > 1 else list(weights.values())
    values, counts = tuple(each for each, _ in ordered), tuple(each for _, each in ordered)
    return Hands(values, counts, draw.count, draw.deck is not None)

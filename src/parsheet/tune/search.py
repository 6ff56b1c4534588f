"""The search: measure what each move does, let an integer program pick a step, measure that, and go round again.

Steps on several reels at once do not quite add up, so they serve to get near. On one reel the mean is linear in the
counts, and its program lands exactly. Where even that fails, as with cascades, the program picks among single edits
whose effects were measured, and which lie too far apart to disturb each other much.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf
from random import Random

import numpy as np

from parsheet.tune.evaluators import Evaluator, Trial
from parsheet.tune.integer_program import Aim, Key, solve
from parsheet.tune.variables import Design, MoveSet, Prober, Setting, Vector

SOLVING = 0.06
"""The estimated seconds of one program."""
POLISH = 2.0
"""The estimated seconds to spend on a smaller change, once the targets are met."""
BLUR = 0.1
"""The part of the miss that a step which only gets near may leave."""
WORTH = 40
"""A change is worth making if it closes one part in this many of the miss, or of what the best move would."""
LOOSE, TIGHT = 0.1, 1.2
"""Frictions: the first lets a step rebuild the design, and with the second even undoing a change has a cost."""


def _replaced(design: Design, settings: Mapping[int, Setting]) -> Design:
    return tuple(settings.get(at, setting) for at, setting in enumerate(design))


@dataclass
class Search:
    evaluator: Evaluator
    seed: int
    approximate: bool
    closely: bool
    at: Trial
    """The design that steps are taken from."""
    offers: dict[int, MoveSet] = field(default_factory=dict)
    turn: int = 0

    @property
    def best(self) -> Trial:
        return self.evaluator.best or self.at

    def run(self, patience: int) -> Trial:
        """Go on until the targets are met and the change is polished, or `patience` turns have brought little.

        A turn from which the targets look out of reach counts as half of those.
        """
        evaluator, visited = self.evaluator, set()
        idle, gained, first_met = 0, evaluator.spent, inf
        while idle < patience and (idle < 3 or evaluator.spent - gained < evaluator.budget):
            before, spent = self.best, evaluator.spent
            in_reach = self._turn()
            if not self.best.miss:
                first_met = min(first_met, evaluator.spent)
                if self.best.distance <= 1 or 2 * evaluator.spent - spent - first_met > POLISH:
                    break
            if self.best.miss < 0.95 * before.miss or (not self.best.miss and self.best.distance < before.distance):
                idle, gained = 0, evaluator.spent
            else:
                idle += 1 if in_reach and self.best.miss else max(1, patience // 2)
            visited.add(self.at.values)
            if not (fresh := [each for each in evaluator.trials.values() if each and each.values not in visited]):
                break
            self.at = min(fresh, key=self._promise)
        return self.best

    def _promise(self, trial: Trial) -> tuple[float, float]:
        """Once the targets are met, the place to go on from is the cheapest that is near them.

        Until then, every other turn makes light of the return, which is the easiest figure to put right afterwards.
        """
        if not self.best.miss:
            return trial.distance + 30 * trial.miss, trial.miss
        pairs = zip(self.evaluator.targets, trial.values, strict=True)
        off = sum(abs(target.gap(value)) / target.size for target, value in pairs if target.kind == "rtp")
        return trial.miss - 0.9 * off * (self.turn % 2), trial.distance

    def prober(self, variable: int, probe: Callable[[Design], Vector | None], turn: int) -> MoveSet:
        def probed(setting: Setting) -> Vector | None:
            return probe(_replaced(self.at.design, {variable: setting}))

        prober = Prober(probed, Random(f"{self.seed} {turn} {variable}"), self.approximate, self.closely, self._again)
        return self.evaluator.space.variables[variable].offer(self.at.design[variable], prober)

    @property
    def _again(self) -> bool:
        return self.turn > 2 and self.best.miss > 0

    def _effect(self, design: Design) -> Vector | None:
        trial = self.evaluator(design)
        if trial is None:
            return None
        effect = np.subtract(trial.values, self.at.values)
        return np.where(abs(effect) > 1e-12 * np.abs(self.at.values), effect, 0.0)

    def _turn(self) -> bool:
        """Try some steps from here, and say whether the moves seemed able to reach the targets."""
        self.turn += 1
        random, spent, self.offers = Random(f"{self.seed} {self.turn}"), self.evaluator.spent, {}
        variables = random.sample(range(len(self.at.design)), len(self.at.design))
        for variable in variables:
            self.offers[variable] = self.prober(variable, self._effect, self.turn)
            if self.evaluator.spent - spent > POLISH and self.best.miss:  # Probes are dear, so try with those in hand.
                self._land(self._free(measured=True), TIGHT, 3, random, most=6)
                if not self.best.miss:
                    return True
        if not self._approach():
            return False
        if not (self._again and self.turn % 3 and self._free(measured=True)):  # Else rates have had their chance.
            self._land(self._free(), LOOSE, 2, random)
            for variable in variables if len(variables) > 1 else ():
                self._land([key for key in self._free() if key[0] == variable], LOOSE, 1, random)
            self._land(self._free(), TIGHT, 3 * bool(self.best.miss), random)
        self._land(self._free(measured=True), TIGHT, 5 * bool(self.best.miss), random)
        return True

    def _free(self, *, measured: bool = False) -> list[Key]:
        return [
            (variable, at)
            for variable, offer in self.offers.items()
            for at, move in enumerate(offer.moves)
            if move.measured or not measured
        ]

    def _design(self, steps: Mapping[Key, int]) -> Design | None:
        settings = {}
        for variable in {variable for variable, _ in steps}:
            offer = self.offers[variable]
            if (setting := offer.setting([steps.get((variable, at), 0) for at in range(len(offer.moves))])) is None:
                return None
            settings[variable] = setting
        return _replaced(self.at.design, settings)

    def _aims(self, share: float = 1, *, firm: bool) -> list[Aim]:
        """Aims that close a share of each gap. Unless they are firm, the return is blurred, and any may be missed."""
        aims, moves = [], [move for offer in self.offers.values() for move in offer.moves]
        pairs = list(zip(self.evaluator.targets, self.at.values, strict=True))
        rates = [
            max((abs(each.effect[at]) / max(each.price, 1) for each in moves), default=0) / target.size
            for at, (target, value) in enumerate(pairs)
            if target.gap(value)
        ]
        worth = inf if firm else WORTH / max(min([share * self.at.miss, *filter(None, rates)]), 1e-9)
        for target, value in pairs:
            (low, high), gap, whole = target.ends, target.gap(value), share * self.at.miss * target.size
            margin = min((high - low) / 4, abs(gap) / 10)  # To enter a range by, since the effects are estimates.
            pad = -margin if target.kind != "rtp" else 0 if firm else BLUR * whole
            unit = max(min(high - low + 2 * pad, target.size / 100), target.size * 1e-6)
            shift = value + (1 - share) * gap
            aims.append(Aim(low - shift - pad, high - shift + pad, unit, worth * unit / target.size))
        return aims

    def _solve(self, free: list[Key], aims: list[Aim], friction: float, room: float = inf) -> dict[Key, int] | None:
        self.evaluator.tell()
        self.evaluator.spent += SOLVING * bool(free)
        return solve(self.offers, free, aims, friction, room)

    def _approach(self) -> bool:
        """Get near: all the way, or by ever shorter steps until one helps. False if all the way seems too far."""
        in_reach = True
        for share in (1, 1 / 2, 1 / 4, 1 / 8) if self.at.miss else ():
            aims = self._aims(share, firm=False)
            steps = self._solve(self._free(), aims, LOOSE if share == 1 else TIGHT) or {}
            if share == 1:
                rise = sum((self.offers[d].moves[at].effect * n for (d, at), n in steps.items()), np.zeros(len(aims)))
                in_reach = all(
                    a.low - 2 * a.unit <= by <= a.high + 2 * a.unit for a, by in zip(aims, rise, strict=True)
                )
            lawful = [
                variable
                for variable in self.offers
                if self._design({k: n for k, n in steps.items() if k[0] == variable})
            ]
            trial = self.evaluator(self._design({k: n for k, n in steps.items() if k[0] in lawful}) or self.at.design)
            if (trial and trial.miss < self.at.miss) or (in_reach and self._again and self.at.miss < 0.02):
                break
        return in_reach

    def _land(self, free: list[Key], friction: float, tries: int, random: Random, most: float = inf) -> None:
        """Try steps that should meet the targets. After one that does not, one of its moves is barred."""
        for _ in range(tries):
            room = inf if self.best.miss else self.best.distance - self.at.distance - 1
            steps = self._solve(free, self._aims(firm=True), friction, room)
            if not steps or len(steps) > most:
                return
            design = self._design(steps)
            if design and (trial := self.evaluator(design)) and not trial.miss:
                return
            barred = random.choice(list(steps))
            free = [key for key in free if key != barred]

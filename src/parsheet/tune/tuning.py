"""One run of the tuner: the search for each version, the text that it comes to, and its saving."""

import ast
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from parsheet.checking.target_figures import reasoned
from parsheet.checking.targets import Outcome, exact_figures
from parsheet.errors import GameError, suggestion
from parsheet.gamefile.loader import text_tree, tree_model
from parsheet.gamefile.nodes import Node
from parsheet.gamefile.targets import written_range, written_value
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.digest import digest
from parsheet.model.game import Model
from parsheet.model.slot import PAY_KINDS
from parsheet.model.targets import Target
from parsheet.results import unknown
from parsheet.rules import syntax
from parsheet.runtime.budget import Budget
from parsheet.runtime.files import save
from parsheet.runtime.options import Options
from parsheet.runtime.progress import quietly
from parsheet.tune.conflicts import conflicts
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.expectations import Expectations
from parsheet.tune.outcome import Reached, Tuned, Version
from parsheet.tune.request import Brief
from parsheet.tune.source import Source
from parsheet.tune.stages import Stages
from parsheet.tune.variables import Part, Vector

_GLANCE = 4.0
"""The seconds for figures that no target needs."""
_NO_REELS = unknown("there were no reels")


@dataclass
class Tuning:
    source: Source
    space: DesignSpace
    family: Mapping[str | None, Brief]
    """For each variant to add; or under None, for the game itself."""
    options: Options
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False

    def run(self, output: Path | None) -> Tuned:
        """Saves at `output` only if every target is met. After Ctrl-C, what falls short is saved beside it."""
        model = self.source.model
        self._check_names(next(iter(self.family.values())).targets)
        proofs = [
            each for brief in self.family.values() for each in conflicts(model, brief.targets, list(self.space.priced))
        ]
        searches = {name: self._searched(name, hopeless=bool(proofs)) for name in self.family}
        own = self._tree(searches)
        loaded = text_tree(self.source.text(own, ""), self.source.destination)
        renewal = Expectations(self.source, loaded, self._quiet() if self.interrupted else self.options)
        versions = []
        for name, stages in searches.items():
            tuned = tree_model(self.source.destination, loaded, name)
            if digest(tuned) != digest(stages.space.model(stages.design)):
                raise GameError("this file is laid out in a way that cannot be edited", model.where)
            figures, changes = self._figures(stages, tuned), stages.space.changes(stages.design)
            trials = len({design for each in stages.estimators for design in each.measured})
            versions.append(Version(name, not proofs and all(each.met for each in figures), figures, changes, trials))
        met = all(each.met for each in versions)
        if met or self.interrupted:
            for version in versions:
                own = renewal.of_version(own, version)
            if None in searches:
                own = renewal.of_variants(own, *searches[None].space.built(searches[None].design))
        text = self.source.text(own, self._header(versions))
        tree_model(self.source.destination, text_tree(text, self.source.destination))
        written = output if met else _beside(output) if output and self.interrupted else None
        if written:
            save(written, text)
        return Tuned(
            play=self.space.scope.plays[0],
            seed=self.options.seed,
            met=met,
            interrupted=self.interrupted,
            versions=tuple(versions),
            text=text,
            written=str(written) if written else None,
            warnings=tuple(dict.fromkeys([*self.warnings, *renewal.warnings])),
            conflicts=tuple(dict.fromkeys(proofs)),
        )

    def _quiet(self) -> Options:
        return replace(self.options, progress=quietly)

    def _check_names(self, targets: Sequence[Target]) -> None:
        """Labels and marks are those of an analysis; or if there is none, any text in the rules."""
        model = self.source.model
        for target in (each for each in targets if each.kind in ("frequency", "share", "mark")):
            nodes = list(ast.walk(syntax.parse(model.rules).tree))
            known = [str(each.value) for each in nodes if isinstance(each, ast.Constant)]
            known += [*PAY_KINDS, *model.jackpots, *(target.of for each in nodes if isinstance(each, ast.JoinedStr))]
            if not self.space.unfinished:
                try:
                    _, found = reasoned(model, model.plays[target.play], [], Budget(min(1.0, self.options.budget)))
                    if found.mean.value is not None:
                        known = [*(found.labels if target.kind != "mark" else ())]
                        known += found.marks if target.kind != "share" else ()
                except GameError:
                    pass
            if target.of not in known:
                what = {"frequency": "label or mark", "share": "label", "mark": "mark"}[target.kind]
                where = target.where if target.where and target.where.file else None
                raise GameError(f"the play has no {what} {target.of!r}{suggestion(target.of, set(known))}", where)

    def _searched(self, name: str | None, hopeless: bool) -> Stages:
        done, task = count(1), f"tuning {name or ', '.join(self.space.scope.plays)}"
        nearest = ""

        def show(targets: Sequence[Target], values: Vector) -> None:
            nonlocal nearest
            pairs = sorted(zip(targets, values.tolist(), strict=True), key=lambda pair: not pair[0].gap(pair[1]))
            said = [f"{each.name} {written_value(each.kind, float(f'{value:.5g}'))}" for each, value in pairs[:3]]
            nearest = f": {', '.join(said)} so far" if said else ""

        def tell() -> None:
            if not self.interrupted:
                try:
                    self.options.progress(task + nearest, next(done), None)
                except KeyboardInterrupt:
                    self.interrupted = True
                    raise

        stages = Stages(self.space, self.family[name].targets, self.options, show, tell)
        try:
            if not (self.interrupted or hopeless):
                stages.run()
        except KeyboardInterrupt:
            self.interrupted = True
        if self.interrupted and stages.space.unfinished:
            raise KeyboardInterrupt
        stages.options = self._quiet() if self.interrupted else self.options
        stages.options = (
            replace(stages.options, budget=min(_GLANCE, stages.options.budget)) if hopeless else stages.options
        )
        return stages

    def _tree(self, searches: Mapping[str | None, Stages]) -> Node:
        parts: dict[str | None, dict[Part, Node]] = {}
        for name, stages in searches.items():
            parts[name] = changed = stages.space.built(stages.design)[1]
            tuned = dict.fromkeys([*self.source.model.tuned, *map(_described, changed)])
            changed |= {("tuned",): node_of(list(map(plain, tuned)))} if changed else {}
            changed["targets",] = self.family[name].written
        if None not in parts:
            return self.source.with_variants({str(name): each for name, each in parts.items()})
        if self.source.model.variant is not None:
            self.warnings.append(f"the new file is the variant {self.source.model.variant!r} alone, with no variants")
        return self.source.with_parts(parts[None])

    def _figures(self, stages: Stages, tuned: Model) -> tuple[Reached, ...]:
        """Each target's, and for comparison the return, the hit rate and the SD, where they are quickly had."""
        blank = any(rules.blank for rules in self.space.strip_rules.values())
        after = [Outcome(each, _NO_REELS) for each in stages.targets] if stages.space.unfinished else stages.verified()
        before = {(each.target.play, each.target.name): each.figure for each in stages.before or after}
        before = before if stages.before or stages.design == self.space.start else {}
        options, found = replace(stages.options, budget=min(_GLANCE, stages.options.budget)), []
        for play in self.space.scope.plays:
            rows = [
                (each, before.get((play, each.target.name), _NO_REELS)) for each in after if each.target.play == play
            ]
            more = [
                Target(kind, play=play)
                for kind in ("rtp", "hit_rate", "sd")
                if kind != "rtp" or tuned.plays[play].stake
            ]
            more = [each for each in more if all(each.kind != outcome.target.kind for outcome, _ in rows)]
            if more and not stages.space.unfinished:
                new, original = exact_figures(tuned, tuned.plays[play], more, options), self.source.model
                old = [_NO_REELS] * 3 if blank else exact_figures(original, original.plays[play], more, options)
                rows += [
                    (Outcome(*each[:2]), each[2])
                    for each in zip(more, new, old, strict=False)
                    if each[1].value is not None
                ]
            found += [Reached.of_outcome(outcome, old) for outcome, old in rows]
        return tuple(found)

    def _header(self, versions: Sequence[Version]) -> str:
        lines = []
        for version in versions:
            for play in self.space.scope.plays:
                own = [each for each in version.figures if each.play == play and each.target.is_ranged]
                missed = [each for each in own if not each.met]
                wanted = "; ".join(f"{each.target.name} {written_range(each.target)}" for each in missed or own)
                subject = f"the play {play}" + f" of the variant {version.variant}" * bool(version.variant)
                lines.append(f"{subject} {'DOES NOT MEET' if missed else 'meets'}: {wanted} (seed {self.options.seed})")
        return "\n".join(lines)


def _described(part: Part) -> str:
    if part[0] == "slots":
        what = {"reels": "reels", "top": "reels", "weights": "weights"}.get(part[2], "pays")
        return f"the {what} of {part[1]}"
    return {"plays": "the price of {}", "chance": "the chance {}", "decks": "the deck {}"}[part[0]].format(part[1])


def _beside(output: Path) -> Path:
    names = (output.with_suffix(f".nearest{f'-{n}' * (n > 1)}{output.suffix}") for n in count(1))
    return next(each for each in names if not os.path.lexists(each))

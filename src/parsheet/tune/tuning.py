"""One run of the tuner: the search for each version, then the proof of the text that it comes to, and its saving."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

from parsheet.analysis.analysis import analyze
from parsheet.errors import GameError, OutOfReach
from parsheet.exact import Detail
from parsheet.gamefile.editing import meaning, node_at, with_node
from parsheet.gamefile.loader import text_tree, tree_model
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.overlay import merged
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.game import Model
from parsheet.results import Figure, PlayResult
from parsheet.runtime.files import save
from parsheet.runtime.options import Options
from parsheet.runtime.progress import quietly
from parsheet.tune.design_space import DesignSpace
from parsheet.tune.evaluators import Evaluator, exact_values, lined_slot
from parsheet.tune.outcome import Reached, Tuned, Version
from parsheet.tune.source import Source
from parsheet.tune.stages import tune_with
from parsheet.tune.targets import Target
from parsheet.tune.variables import Design

_SHOWN = (Target("rtp"), Target("hit_rate"), Target("sd"))


@dataclass
class Tuning:
    source: Source
    space: DesignSpace
    family: Mapping[str | None, Sequence[Target]]
    """The targets of each variant to add; or under None, of the game itself."""
    options: Options
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False

    def run(self, output: Path | None) -> Tuned:
        """Saves at `output` only if every target is met. After Ctrl-C, what falls short is saved beside it."""
        targets = next(iter(self.family.values()))
        before = self._result(self.source.model, self.space.play, "moments", targets)
        for target in targets:
            target.check_name(before)
            if (figure := self._figure(target, self.source.model, before)).value is None:
                raise OutOfReach(f"the {target.name} cannot be tuned, as it is not known exactly: {figure.reason}")
        evaluators = {name: self._searched(name) for name in self.family}
        designs = {name: each.best.design if each.best else self.space.start for name, each in evaluators.items()}
        own = self._tree(designs)
        loaded = text_tree(self.source.text(own, ""), self.source.destination)
        versions = []
        for name, design in designs.items():
            model = tree_model(self.source.destination, loaded, name)
            figures, expect = self._verified(model, before, self.family[name])
            own = with_node(own, ("expect",) if name is None else ("variants", name, "expect"), expect)
            met, changes = all(each.met for each in figures), self.space.changes(design)
            versions.append(Version(name, met, figures, changes, len(evaluators[name].trials)))
        met, told = all(each.met for each in versions), len(self.warnings)
        if None in designs:
            own = self._with_fresh_variants(own, loaded, designs[None])
        self.warnings = self.warnings if met or self.interrupted else self.warnings[:told]
        text = self.source.text(own, self._header(versions))
        tree_model(self.source.destination, text_tree(text, self.source.destination))
        written = output if met else _beside(output) if output and self.interrupted else None
        if written:
            save(written, text)
        warnings, path = tuple(dict.fromkeys(self.warnings)), str(written) if written else None
        return Tuned(self.space.play, self.options.seed, met, self.interrupted, tuple(versions), text, path, warnings)

    def _searched(self, name: str | None) -> Evaluator:
        targets, done = self.family[name], count(1)

        def tell() -> None:
            if not self.interrupted:
                best = evaluator.best and f": {targets[0].name} {targets[0].written(evaluator.best.values[0])} so far"
                try:
                    self.options.progress(f"tuning {name or self.space.play}{best or ''}", next(done), None)
                except KeyboardInterrupt:
                    self.interrupted = True
                    raise

        evaluator = Evaluator(
            self.space, targets, partial(exact_values, self.space, targets), self.options.budget, tell
        )
        try:
            if not self.interrupted:
                tune_with(evaluator, self.options.seed)
        except KeyboardInterrupt:
            self.interrupted = True
        return evaluator

    def _tree(self, designs: Mapping[str | None, Design]) -> Node:
        parts = {name: self.space.built(design)[1] for name, design in designs.items()}
        if None not in parts:
            return self.source.with_variants({str(name): each for name, each in parts.items()})
        if self.source.model.variant is not None:
            self.warnings.append(f"the new file is the variant {self.source.model.variant!r} alone, with no variants")
        return self.source.with_parts(parts[None])

    def _result(self, model: Model, play: str, detail: Detail, targets: Sequence[Target] = ()) -> PlayResult:
        listed = any(each.kind == "top_award" for each in targets) and not lined_slot(model, self.space.slots)
        options = replace(self.options, progress=quietly) if self.interrupted else self.options
        try:
            result = analyze(model, [model.plays[play]], options, distribution=listed, exact=True, detail=detail)
            return result.plays[play]
        except OutOfReach as error:
            raise OutOfReach(f"{error.cause}; tuning needs exact figures", error.where) from None

    def _figure(self, target: Target, model: Model, result: PlayResult) -> Figure:
        return target.figure(result, lined_slot(model, self.space.slots))

    def _verified(
        self, model: Model, before: PlayResult, targets: Sequence[Target]
    ) -> tuple[tuple[Reached, ...], Node]:
        """The figures of a game that was loaded from the new text, and the `expect` that records them."""
        play = self.space.play
        after = self._result(model, play, "moments", targets)
        shown = [*targets, *(each for each in _SHOWN if all(each.kind != target.kind for target in targets))]
        figures, expect = [], node_of({})
        for target in shown:
            old, new = self._figure(target, self.source.model, before), self._figure(target, model, after)
            met = target not in targets or target.holds(new)
            figures.append(Reached(target.kind, target.of or None, target.low, target.high, old, new, met))
            if target.kind == "share" and target.of in after.labels:
                keys, new = ("labels", target.of, "rtp"), after.labels[target.of].rtp or new
            elif target.kind == "frequency":
                keys = ("marks" if target.of in after.marks.keys() - after.labels else "labels", target.of, "frequency")
            if target.kind in ("rtp", "hit_rate", "sd") and new.value is not None:
                expect = with_node(expect, ("plays", play, target.kind), _written(new, target.kind != "sd"))
            elif target.of in (*after.labels, *after.marks) and new.value is not None:
                expect = with_node(expect, ("plays", play, *keys), _written(new, target.kind == "share"))
        others = self._returns(model, [each for each in model.plays if each != play])
        for name, old in self._returns(self.source.model, list(others)).items() if model.variant is None else ():
            if old.value != others[name].value and others[name].value != (after.rtp and after.rtp.value):
                moved = f"from {old.value:.4%} to {others[name].value:.4%}"
                self.warnings.append(f"the change also moves the return of {name!r}, {moved}")
        return tuple(figures), merged(expect, _expecting(others))

    def _returns(self, model: Model, plays: Sequence[str]) -> dict[str, Figure]:
        found: dict[str, Figure] = {}
        for name in (name for name in plays if model.plays[name].stake):
            try:
                rtp = self._result(model, name, "return").rtp
                found |= {name: rtp} if rtp and rtp.value is not None else {}
            except GameError as error:
                self.warnings.append(f"no return is expected of {name!r}: {error.cause}")
        return found

    def _with_fresh_variants(self, own: Node, loaded: Node, design: Design) -> Node:
        """A variant that inherits a change no longer has the figures that it expected."""
        tuned_tree, parts = self.space.built(design)
        for name, overlay in node_at(own, ["variants"]).entries("`variants`").items():
            old, new = (merged(tree, overlay) for tree in (self.space.tree, tuned_tree))
            if node_at(overlay, ["expect"]) is NOTHING:
                continue
            if self.source.overlay.content or any(meaning(node_at(old, p)) != meaning(node_at(new, p)) for p in parts):
                model = tree_model(self.source.destination, loaded, name)
                returns = self._returns(model, list(model.plays))
                own = with_node(own, ("variants", name, "expect"), _expecting(returns) if returns else None)
                self.warnings.append(f"the variant {name!r} inherits the change, so its `expect` is renewed")
        return own

    def _header(self, versions: Sequence[Version]) -> str:
        lines = []
        for version in versions:
            missed = {(each.figure, each.of or "") for each in version.figures if not each.met}
            targets = [each for each in self.family[version.variant] if not missed or (each.kind, each.of) in missed]
            wanted = "; ".join(f"{each.name} {each.wanted}" for each in targets)
            subject = f"the variant {version.variant}" if version.variant else f"the play {self.space.play}"
            lines.append(
                f"{subject} {'meets' if version.met else 'DOES NOT MEET'}: {wanted} (seed {self.options.seed})"
            )
        return "\n".join(lines)


def _written(figure: Figure, percent: bool) -> Node:
    return plain(f"{figure.value:.6%}" if percent else f"{figure.value:#.7g}")


def _expecting(returns: Mapping[str, Figure]) -> Node:
    return node_of({"plays": {name: {"rtp": _written(each, True)} for name, each in returns.items()}})


def _beside(output: Path) -> Path:
    names = (output.with_suffix(f".nearest{f'-{n}' * (n > 1)}{output.suffix}") for n in count(1))
    return next(each for each in names if not os.path.lexists(each))

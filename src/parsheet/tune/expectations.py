"""Renews the `expect` of a tuned game, and of each variant that inherits the change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from parsheet.checking.targets import exact_figures
from parsheet.errors import GameError
from parsheet.gamefile.editing import meaning, node_at, with_node
from parsheet.gamefile.loader import tree_model
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.overlay import merged
from parsheet.gamefile.targets import written_value
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.game import Model
from parsheet.model.targets import Target
from parsheet.results import Figure, unknown
from parsheet.runtime.options import Options
from parsheet.tune.outcome import Version
from parsheet.tune.source import Source
from parsheet.tune.variables import Part


@dataclass
class Expectations:
    source: Source
    loaded: Node
    """The tree of the new text."""
    options: Options
    warnings: list[str] = field(default_factory=list)

    def of_version(self, own: Node, version: Version) -> Node:
        """The file's own tree, expecting the figures of a version that are not simulated, and its other returns."""
        model, expect = tree_model(self.source.destination, self.loaded, version.variant), node_of({})
        for each in version.figures:
            if each.figure in ("rtp", "hit_rate", "sd") and each.after.grade in ("exact", "numeric"):
                expect = with_node(expect, ("plays", each.play, each.figure), _written(each.after, each.figure != "sd"))
        others = self._returns(model, [name for name in model.plays if all(e.play != name for e in version.figures)])
        had_reels = not any(slot.strip_rules and slot.strip_rules.blank for slot in self.source.model.slots.values())
        tuned = [each.after.value for each in version.figures if each.figure == "rtp"]
        for name, old in self._returns(self.source.model, list(others) * (had_reels and not version.variant)).items():
            if others[name].value not in (old.value, *tuned):
                ends = " to ".join(written_value("rtp", round(float(each), 6)) for each in (old, others[name]))
                self.warnings.append(f"the change also moves the return of {name!r}, from {ends}")
        expect = merged(expect, _expecting(others)) if others else expect
        keys = ("expect",) if version.variant is None else ("variants", version.variant, "expect")
        return with_node(own, keys, expect if expect.content else None)

    def of_variants(self, own: Node, tuned_tree: Node, parts: Mapping[Part, Node]) -> Node:
        """A variant that inherits a change no longer has the figures that it expected."""
        for name, overlay in node_at(own, ["variants"]).entries("`variants`").items():
            old, new = (merged(tree, overlay) for tree in (self.source.tree, tuned_tree))
            if not self.source.overlay.content and all(
                meaning(node_at(old, p)) == meaning(node_at(new, p)) for p in parts
            ):
                continue
            if node_at(overlay, ["targets"]) is not NOTHING:
                self.warnings.append(f"the variant {name!r} inherits the change, and may miss its own `targets`")
            if node_at(overlay, ["expect"]) is not NOTHING:
                model = tree_model(self.source.destination, self.loaded, name)
                returns = self._returns(model, list(model.plays))
                own = with_node(own, ("variants", name, "expect"), _expecting(returns) if returns else None)
                self.warnings.append(f"the variant {name!r} inherits the change, so its `expect` is renewed")
        return own

    def _returns(self, model: Model, plays: Sequence[str]) -> dict[str, Figure]:
        found = {}
        for name in (name for name in plays if model.plays[name].stake):
            try:
                (rtp,) = exact_figures(model, model.plays[name], [Target("rtp", play=name)], self.options)
            except GameError as error:
                rtp = unknown(error.cause)
            if rtp.value is None:
                self.warnings.append(f"no return is expected of {name!r}: {getattr(rtp.reason, 'cause', rtp.reason)}")
            else:
                found[name] = rtp
        return found


def _written(figure: Figure, percent: bool) -> Node:
    return plain(f"{figure.value:.6%}" if percent else f"{figure.value:#.7g}")


def _expecting(returns: Mapping[str, Figure]) -> Node:
    return node_of({"plays": {name: {"rtp": _written(each, True)} for name, each in returns.items()}})

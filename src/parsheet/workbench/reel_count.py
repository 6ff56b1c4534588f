"""Gives a slot another number of reels, and its paylines and patterns as many places."""

from collections.abc import Iterator

from parsheet.errors import GameError
from parsheet.gamefile.editing import node_at, with_node
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.grids import Entries, slots_of, with_keys


def reels_in(entries: Entries) -> int:
    reels = entries.get("reels", NOTHING)
    if isinstance(reels.content, dict):
        return max((len(each.items("counts")) for each in reels.entries("`reels`").values()), default=0)
    return 0 if reels.is_null else len(reels.items("`reels`"))


def _resized(node: Node, count: int, filler: Node | None = None) -> Node:
    """A list, or a payline's digits, cut short or with its last item repeated."""
    if isinstance(node.content, str):
        return plain(node.content.ljust(count, node.content[-1])[:count]) if node.content.isdigit() else node
    items = node.items("a list")
    return node_of([*items, *[filler or items[-1]] * count][:count]) if items else node


def fitted(entries: Entries, count: int) -> dict[str, Node]:
    """The keys that have a place for each reel, but for the reels themselves."""
    found, lines, patterns = {}, entries.get("lines", NOTHING), entries.get("pattern_pays", NOTHING)
    if isinstance(lines.content, list):
        resized = (_resized(each, count) for each in lines.content)
        found["lines"] = node_of(list({repr(each.value()): each for each in resized}.values()))
    if isinstance(patterns.content, list):
        found["pattern_pays"] = node_of([_fitted_pattern(each, count) for each in patterns.content])
    for key in ("rows", "strip_rules"):
        node = entries.get(key, NOTHING)
        if isinstance(node.content, list):
            found[key] = _resized(node, count)
        elif not node_at(node, ["reels"]).is_null:
            found[key] = with_node(node, ["reels"], node_of(count))
    return found


def _fitted_pattern(pattern: Node, count: int) -> Node:
    if node_at(pattern, ["order"]).content == "any":
        return pattern
    return with_node(pattern, ["match"], _resized(node_at(pattern, ["match"]), count, plain("any")))


def changed(draft: Draft, progress: Progress) -> Iterator[Message]:
    """The text with the request's `slot` longer `by` copies of its last reel, or shorter."""
    entries = slots_of(draft)[draft.request["slot"]]
    if (count := reels_in(entries) + int(draft.request["by"])) < 1:
        raise GameError("a slot needs at least one reel")
    reels, weights = entries["reels"], entries.get("weights", NOTHING)
    if isinstance(reels.content, dict):
        changes = {"reels": node_of({name: _resized(row, count) for name, row in reels.entries("`reels`").items()})}
    else:
        changes = {"reels": _resized(reels, count)} | ({} if weights.is_null else {"weights": _resized(weights, count)})
    yield {"text": with_keys(draft, draft.request["slot"], changes | fitted(entries, count))}

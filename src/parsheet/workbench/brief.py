"""A game's targets and strip rules as forms, and the way back from a field to the game file."""

import ast
import re
from collections.abc import Iterator

from parsheet.checking.targets import Effort, outcomes
from parsheet.errors import GameError
from parsheet.gamefile.editing import Keys, node_at, rewritten, with_node
from parsheet.gamefile.nodes import NOTHING, Node, parse, read_number
from parsheet.gamefile.targets import BY_NAME
from parsheet.gamefile.yaml_writer import flow, node_of, plain
from parsheet.model.slot import PAY_KEYS
from parsheet.report.targets import figure_text
from parsheet.results import PlayResult
from parsheet.runtime.options import Options
from parsheet.runtime.progress import Progress
from parsheet.workbench import grids
from parsheet.workbench.draft import Draft, Message

_OF_A_PLAY = {
    "rtp": ("Return", "96.2%"),
    "tolerance": ("Within", "0.01%"),
    "hit_rate": ("Hit rate", "26%..31%"),
    "sd": ("Standard deviation", "4..6"),
    "top_award": ("Top award, 1 in", "1M..5M"),
    "cap": ("Chance of the cap", "1/10000000.."),
}
_NAMED = {
    "marks": ("Chance of {}", "1/230..1/170"),
    "frequencies": ("Frequency of {}", "1/150..1/100"),
    "shares": ("Share of {}", "20%..25%"),
    "bands": ("Chance of {} bets", "1/3000..1/1000"),
}
_OF_A_SYMBOL = {"reels": "2, 3, 4", "count": "1..5", "gap": "2", "stack": "2..3"}
_PERCENTAGES = ("rtp", "tolerance", "hit_rate", "shares")
_SECONDS = 10
"""For simulating the figures of targets."""


def _field(draft: Draft, path: Keys, label: str, example: str) -> Message:
    node = node_at(draft.tree, path)
    value = "" if node.is_null else node.content if isinstance(node.content, str) else flow(node).strip("[]")
    return {"path": path, "label": label, "example": example, "value": value}


def _names(rules: ast.Module) -> dict[str, list[str]]:
    """The marks and labels that the rules spell out."""
    found: dict[str, list[str]] = {"marks": [], "shares": [], "frequencies": [], "bands": ["10..100", "100..1000"]}
    for call in (each for each in ast.walk(rules) if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)):
        name = ast.unparse(call.func)
        labels = [*(each.value for each in call.keywords if each.arg == "label"), *call.args[1:2] * (name == "pay")]
        for key, nodes in (("marks", call.args[:1] * (name == "mark")), ("shares", labels)):
            found[key] += [e.value for e in nodes if isinstance(e, ast.Constant) and isinstance(e.value, str)]
    return found


def _targets(draft: Draft, play: str) -> Iterator[Message]:
    for key, (label, example) in _OF_A_PLAY.items():
        if key != "cap" or not node_at(draft.tree, ["plays", play, "cap"]).is_null:
            yield _field(draft, ["targets", play, key], label, example) | {"figure": f"{play} {key} "}
    names = _names(draft.rules)
    for key, (label, example) in _NAMED.items():
        for name in dict.fromkeys([*node_at(draft.tree, ["targets", play, key]).entries(f"`{key}`"), *names[key]]):
            field = _field(draft, ["targets", play, key, name], label.format(name), example)
            yield field | {"figure": f"{play} {BY_NAME[key]} {name}"}


def _strip_rules(draft: Draft, slot: str, entries: grids.Entries) -> Message:
    path = ["slots", slot, "strip_rules"]
    tables = [node_at(entries.get("strip_rules", NOTHING), ["symbols"]), *(entries.get(k, NOTHING) for k in PAY_KEYS)]
    wilds = entries.get("wilds", NOTHING).content
    names = [name for each in (*tables, entries.get("values", NOTHING)) for name in each.entries("symbols")]
    names += wilds if isinstance(wilds, dict) else [str(each.content) for each in wilds if isinstance(each, Node)]
    groups = entries.get("groups", NOTHING).entries("`groups`")
    return {
        "slot": slot,
        "fields": [_field(draft, [*path, "reels"], "Reels", "5"), _field(draft, [*path, "stops"], "Stops", "50..90")],
        "symbols": {
            name: [_field(draft, [*path, "symbols", name, key], key, each) for key, each in _OF_A_SYMBOL.items()]
            for name in names
            if name not in groups
        },
    }


def forms(draft: Draft, progress: Progress) -> Iterator[Message]:
    plays, slots = node_at(draft.tree, ["plays"]).entries("`plays`"), grids.slots_of(draft)
    with_strips = {name: each for name, each in slots.items() if each.get("cells", NOTHING).is_null}
    yield {
        "plays": [{"play": name, "fields": list(_targets(draft, name))} for name in plays],
        "slots": [_strip_rules(draft, name, each) for name, each in with_strips.items()],
    }


def _as_percentage(end: str, key: str) -> str:
    """A bare number is in per cent, unless it is small enough to be a share. A tolerance always is."""
    number = None if "/" in end else read_number(end)
    return f"{end}%" if number is not None and (key == "tolerance" or number > (2 if key == "rtp" else 1)) else end


def _typed(path: Keys, text: str) -> Node:
    if path[0] == "params":
        return parse(text, f"the control of {path[1]}")
    if path[0] == "slots" and path[-1] == "reels" and "symbols" in path:
        return node_of([plain(each) for each in re.split(r"[,\s]+", text.strip("[], "))])
    if re.search(r"\d,\d{3}(?!\d)", text):
        raise GameError(f"{text} could be read in two ways; write it without a thousands mark, and with a point")
    ends = re.split(r"\s*(?:\.\.|\u2013|\bto\b|(?<=[\d%])\s*-)\s*", text.replace(",", "."))
    if path[0] == "targets" and path[2] in _PERCENTAGES:
        ends = [_as_percentage(each, str(path[2])) for each in ends]
    return plain("..".join(ends))


def _without(own: Node, path: Keys) -> Node:
    """Nor is a map left behind that held nothing else."""
    own, above = with_node(own, path, None), path[:-1]
    return _without(own, above) if above and node_at(own, above).content == {} else own


def with_values(draft: Draft, progress: Progress) -> Iterator[Message]:
    """The text with each of the request's `values`, a path and what was typed for it. Nothing takes a key out."""
    for path, typed in draft.request["values"]:
        own, place = parse(draft.text, draft.file), grids.place_of(draft, *path)
        own = with_node(own, place, _typed(path, typed.strip())) if typed.strip() else _without(own, place)
        draft = draft.edited(rewritten(draft.text, own, draft.file))
        if not typed.strip() and not node_at(draft.tree, path).is_null:  # It is inherited.
            draft = draft.edited(rewritten(draft.text, with_node(own, place, node_of(None)), draft.file))
    yield {"text": draft.text}


def verdicts(draft: Draft, play: str, known: PlayResult | None, progress: Progress) -> dict[str, Message]:
    """Each target of a play with its figure, under the name that its field has."""
    targets = [each for each in draft.model.targets if each.play == play]
    found = outcomes(draft.model, targets, Options(progress=progress), Effort(_SECONDS), known) if targets else []
    return {
        f"{play} {each.target.kind} {each.target.of or ''}": {
            "figure": "" if each.figure.value is None else figure_text(each.target, each.figure),
            "grade": each.figure.grade,
            "verdict": "met" if each.met else "not met" if each.missed else "undecided",
        }
        for each in found
    }

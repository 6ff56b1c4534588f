"""Finds a game file, applies its overlays and reads it into a `Model`."""

import keyword
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from parsheet.errors import GameError, Where, suggestion
from parsheet.gamefile.expect import read_expectations
from parsheet.gamefile.lint import SWITCHES, outcome_slips, text_slips
from parsheet.gamefile.nodes import NOTHING, Node, parse
from parsheet.gamefile.overlay import merged, without
from parsheet.gamefile.quantities import Quantities
from parsheet.gamefile.slots import read_slots
from parsheet.gamefile.sources import read_chance, read_decks
from parsheet.gamefile.targets import read_targets, read_tuned
from parsheet.model.game import Jackpot, Model, Play, Race, Rules
from parsheet.model.values import Value, tidy
from parsheet.rules import syntax
from parsheet.rules.program import check_rules
from parsheet.runtime import disk
from parsheet.runtime.files import read_text

FORMAT = 1
MAX_PLAYERS = 100
MAX_EXTENDS = 50
BUILT_INS = Path(__file__).parent.parent / "games"
_NAMED = ("params", "chance", "decks", "tables", "slots")
_FIGURES = ("expect", "targets", "tuned", "inferred")
_OVERLAID = ("name", "source", "notes", *_NAMED, "memory", "jackpots", "plays", "races", "rules", *_FIGURES)
_KEYS = ("format", "extends", *_OVERLAID, "variants")


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_INS.glob("*.yaml"))


class Outline(NamedTuple):
    """What a list of games says of one."""

    game: str
    name: str
    plays: tuple[str, ...]
    races: tuple[str, ...]
    variants: tuple[str, ...]


def built_in_outlines() -> list[Outline]:
    """The built-in games, read no further than their names."""
    found = []
    for game in built_in_names():
        entries = _document(BUILT_INS / f"{game}.yaml").entries("a game file")
        named = (tuple(entries.get(key, NOTHING).entries(key)) for key in ("plays", "races", "variants"))
        found.append(Outline(game, entries["name"].text("`name`") if "name" in entries else game, *named))
    return found


def locate(game: str, beside: Path = Path(), named_at: Where | None = None) -> Path:
    """The file that a path, or failing that a built-in's name, means."""
    path = beside / game
    try:
        if disk.current.exists(path) and not (path.is_dir() and game in built_in_names()):
            return path
    except OSError:
        pass
    except GameError as error:
        raise GameError(error.cause, named_at) from None
    if game in built_in_names():
        return BUILT_INS / f"{game}.yaml"
    near = suggestion(path.stem, built_in_names())
    if os.path.isfile(f"{path}.yaml"):
        near = f"; did you mean {f'{game}.yaml'!r}?"
    hint = near if "did you mean" in near else "; `parsheet list` shows the built-in games"
    raise GameError(f"no such file or built-in game: {path}{hint}", named_at)


def _document(path: Path, named_at: Where | None = None, through: tuple[Path, ...] = ()) -> Node:
    """A game file's tree, laid over whatever it extends."""
    return text_tree(read_text(path, named_at), path, through)


def text_tree(text: str, path: Path, through: tuple[Path, ...] = ()) -> Node:
    """The tree that a file at `path` would have if it held this text."""
    tree = parse(text, str(path))
    if tree.is_null:
        raise GameError(f"the file is empty; a game file starts with `format: {FORMAT}`", Where(str(path), 1))
    written = tree.entries("a game file").get("format")
    if written is not None and written.content != str(FORMAT):
        raise written.error(f"this parsheet reads format {FORMAT}, not {written.described}")
    entries = tree.entries("a game file", _KEYS)
    if written is None:
        raise tree.error(f"a game file starts with `format: {FORMAT}`")
    if (extends := entries.get("extends", NOTHING)).is_null:
        return tree
    base = locate(extends.text("`extends`"), path.parent, extends.where)
    through = (*through, path.resolve())
    if base.resolve() in through or len(through) > MAX_EXTENDS:
        raise extends.error(f"`extends` goes round in a circle, or more than {MAX_EXTENDS} deep, at {base}")
    return merged(without(_document(base, extends.where, through), "expect", "variants"), tree)


def game_tree(game: str) -> Node:
    """A game's tree with all that it extends, before any of it is checked."""
    return _document(locate(game))


def load_model(game: str, variant: str | None = None, params: Mapping[str, Value] | None = None) -> Model:
    path = locate(game)
    return tree_model(path, _document(path), variant, params)


def tree_model(path: Path, tree: Node, variant: str | None = None, params: Mapping[str, Value] | None = None) -> Model:
    variants = tree.entries("a game file").get("variants", NOTHING).entries("`variants`")
    for name, overlay in variants.items():
        read_expectations(overlay.entries(f"the variant {name!r}", _OVERLAID).get("expect", NOTHING))
    if variant is not None:
        if variant not in variants:
            known = suggestion(variant, variants) if variants else "; the game has none"
            raise GameError(f"no variant named {variant!r}{known}", Where(str(path)))
        has_targets = "targets" in variants[variant].entries("a variant")
        tree = without(tree, "expect") if has_targets else without(tree, "expect", "targets")
        tree = tree if variants[variant].is_null else merged(tree, variants[variant])
    model = _model(path, tree, variant, tuple(variants), params or {})
    check_rules(model)
    return model


def _model(path: Path, tree: Node, variant: str | None, variants: tuple[str, ...], given: Mapping[str, Value]) -> Model:
    entries = defaultdict(lambda: NOTHING, tree.entries("a game file"))
    _check_names(entries)
    params = {name: node.value() for name, node in entries["params"].entries("`params`").items()}
    for name, value in given.items():
        check_param(name, params, Where(str(path)))
        if isinstance(params[name], bool) and isinstance(value, str) and value.lower() in SWITCHES:
            raise GameError(f"the param {name!r} takes true or false; {value!r} is text, which would count as true")
    params |= given
    tables = {name: node.value() for name, node in entries["tables"].entries("`tables`").items()}
    memory = {name: node.value() for name, node in entries["memory"].entries("`memory`").items()}
    quantities = Quantities(params | tables)
    for key in ("params", "memory", "tables", "chance", "decks"):
        for node in entries[key].entries(key).values():
            quantities.warnings.extend(text_slips(node, is_setting=key in ("params", "memory")))
            quantities.warnings.extend(outcome_slips(node) if key in ("chance", "decks") else ())

    def section(key: str) -> dict[str, Node]:
        return entries[key].entries(f"`{key}`")

    def prose(key: str) -> str:
        return "" if entries[key].is_null else entries[key].text(f"`{key}`").strip()

    rules = _rules(entries["rules"], path)
    chances = {name: read_chance(name, node, quantities) for name, node in section("chance").items()}
    plays = {str(key.content): _play(key, node, quantities) for key, node in entries["plays"].pairs("`plays`")}
    return Model(
        prose("name") or path.stem,
        Where(str(path)),
        rules,
        source=prose("source"),
        notes=prose("notes"),
        variant=variant,
        variants=variants,
        params=params,
        chances=chances,
        decks=read_decks(section("decks"), quantities),
        tables=tables,
        slots=read_slots(section("slots"), chances, quantities, syntax.parse(rules).tree),
        memory=memory,
        jackpots={
            str(key.content): _jackpot(key, node, quantities) for key, node in entries["jackpots"].pairs("`jackpots`")
        },
        plays=plays,
        races={str(key.content): _race(key, node, quantities) for key, node in entries["races"].pairs("`races`")},
        expect=read_expectations(entries["expect"]),
        targets=read_targets(entries["targets"], plays),
        tuned=read_tuned(entries["tuned"]),
        inferred=prose("inferred"),
        warnings=tuple(dict.fromkeys(quantities.warnings)),
    )


def check_param(name: str, params: Mapping[str, Value], where: Where) -> None:
    if name not in params:
        known = suggestion(name, params) if params else "; the game has none"
        raise GameError(f"no param named {name!r}{known}", where)


def _check_names(entries: Mapping[str, Node]) -> None:
    """Rules must be able to write each name, and to tell it from the others."""
    seen: dict[str, str] = {}
    for section in (*_NAMED, "memory"):
        for key, _ in entries[section].pairs(f"`{section}`"):
            name = key.text("a name")
            if not name.isidentifier() or keyword.iskeyword(name):
                raise key.error(f"rules cannot use the name {name!r}: use letters, digits and _, and no Python keyword")
            if section != "memory" and seen.setdefault(name, section) != section:
                raise key.error(f"{name!r} is named under both `{seen[name]}` and `{section}`")


def _rules(node: Node, path: Path) -> Rules:
    if node.is_null:
        return Rules("", Where(str(path), 1))
    source = node.content
    folded = (
        node.style in ("", ">") and isinstance(source, str) and "\n" not in source.strip() and source.count(":") > 1
    )
    if folded or not isinstance(source, str):
        raise node.error("write `rules: |`, with the bar, so that the lines of the rules are kept")
    return Rules(source, node.where._replace(line=node.where.line + (node.style in ("|", ">"))))


def _play(key: Node, node: Node, quantities: Quantities) -> Play:
    name = key.text("a play's name")
    entries = node.entries(f"the play {name!r}", ("stake", "bet", "cap"))
    given = {
        word: quantities.number(each, f"`{word}`", above=True) for word, each in entries.items() if not each.is_null
    }
    bet = given.get("bet", given.get("stake", 1))
    return Play(name, key.where, given.get("stake"), bet, tidy(given["cap"] * bet) if "cap" in given else None)


def _race(key: Node, node: Node, quantities: Quantities) -> Race:
    name = key.text("a race's name")
    entries = node.entries(f"the race {name!r}", ("turn", "players", "target"))
    if "turn" not in entries or "target" not in entries:
        raise key.error(f"the race {name!r} needs a `turn`, the function that plays one, and a `target`")
    players = quantities.whole(entries["players"], "`players`", 1, MAX_PLAYERS) if "players" in entries else 2
    target = quantities.number(entries["target"], "`target`", above=True)
    return Race(name, key.where, entries["turn"].text("`turn`"), players, target)


def _jackpot(key: Node, node: Node, quantities: Quantities) -> Jackpot:
    name = key.text("a jackpot's name")
    entries = node.entries(f"the jackpot {name!r}", ("seed", "contribution", "must_hit_by"))
    if "seed" not in entries or "contribution" not in entries:
        raise key.error(f"the jackpot {name!r} needs a `seed` and a `contribution`, such as 1%")
    seed = quantities.number(entries["seed"], "`seed`")
    limit = entries.get("must_hit_by", NOTHING)
    contribution = quantities.number(entries["contribution"], "`contribution`", above=not limit.is_null)
    if contribution >= 1:
        raise entries["contribution"].error("`contribution` is a share of the stake, below 1; write 1% or 0.01")
    must_hit_by = None if limit.is_null else quantities.number(limit, "`must_hit_by`", seed, above=True)
    return Jackpot(name, key.where, seed, contribution, must_hit_by)

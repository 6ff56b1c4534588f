"""Writes the JSON Schemas in src/parsheet/schemas. Those of results, and of `expect`, come from the results' types."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from parsheet.auditing.result import Audit, Trial
from parsheet.bankroll import Bankroll
from parsheet.checking import Check
from parsheet.compliance.profile import Profile
from parsheet.errors import Where
from parsheet.exporting.result import Export
from parsheet.inference.result import Inferred
from parsheet.results import FORMAT, Figure, Result, WinChance

FOLDER = Path(__file__).parent.parent / "src" / "parsheet" / "schemas"
DRAFT = "http://json-schema.org/draft-07/schema#"
_PLAIN = {str: "string", int: "integer", bool: "boolean", NoneType: "null", Where: "string"}
_RATIO = {"type": "string", "pattern": "^-?[0-9]+(/[0-9]+)?$"}
_BY_GRADE = {"exact": ["fraction"], "numeric": ["error"], "simulated": ["stderr", "low", "high"], "unknown": ["reason"]}
_WORKED_OUT = {Audit: "consistent", Trial: "passed", Check: "passed"}


def _is_optional(kind):
    return get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind)


class _Results:
    """Schemas of what `plain` makes of each type. They allow further keys, which format 1 may gain."""

    def __init__(self):
        self.definitions = {}

    def of(self, kind):
        origin, parts = get_origin(kind), get_args(kind)
        if kind is Any:
            return {}
        if kind in _PLAIN:
            return {"type": _PLAIN[kind]}
        if kind is float:
            return {"type": ["number", "null"]}
        if kind is Fraction:
            return {"anyOf": [{"type": "number"}, _RATIO]}
        if origin is Literal:
            return {"enum": list(parts)}
        if origin in (Union, UnionType):
            kept = [each for each in parts if each is not int or Fraction not in parts]
            return {"anyOf": [self.of(each) for each in kept]} if len(kept) > 1 else self.of(kept[0])
        if origin is Mapping:
            return {"type": "object", "additionalProperties": self.of(parts[1])}
        if origin in (tuple, Sequence):
            return {"type": "array", "items": self.of(parts[0])}
        if kind.__name__ not in self.definitions:
            self.definitions[kind.__name__] = self.record(kind)
        return {"$ref": f"#/definitions/{kind.__name__}"}

    def record(self, kind):
        properties = {each.name: self.of(each.type) for each in fields(kind)}
        properties |= {_WORKED_OUT[kind]: {"type": "boolean"}} if kind in _WORKED_OUT else {}
        required = [each.name for each in fields(kind) if not _is_optional(each.type) and each.name != "note"]
        found = {"type": "object", "properties": properties, "required": required}
        if kind is Figure:
            properties["fraction"] = _RATIO
            required.append("value")
            found["oneOf"] = [
                {"properties": {"grade": {"const": grade}}, "required": keys} for grade, keys in _BY_GRADE.items()
            ]
        return found

    def document(self, title, record):
        record["properties"] = {"format": {"const": FORMAT}, **record["properties"]}
        record["required"] = ["format", *record["required"]]
        return {"$schema": DRAFT, "title": title, **record, "definitions": self.definitions}


def _result(kind, command):
    maker = _Results()
    return maker.document(f"The result of parsheet {command}", maker.record(kind))


def _check():
    maker, text = _Results(), {"type": "string"}
    checked = maker.record(Check)
    checked["properties"]["format"] = {"const": FORMAT}
    refused = {"type": "object", "properties": {"file": text, "passed": {"const": False}, "error": text}}
    properties = {
        "passed": {"type": "boolean"},
        "games": {"type": "array", "items": {"anyOf": [checked, refused | {"required": ["file", "error"]}]}},
        "profiles": maker.of(tuple[Profile, ...]),
        "note": text,
    }
    record = {"type": "object", "properties": properties, "required": ["passed", "games"]}
    return maker.document("The result of parsheet check", record)


# In a game file any key may be given as nothing. A symbol or a name may look like a number to an editor.
TEXT = {"type": ["string", "number", "boolean", "null"]}
NUMBER = {"type": ["number", "string", "null"]}
FLAG = {"type": ["boolean", "null"]}


def said(schema, description):
    return {"description": description, **schema}


def listing(item):
    return {"type": ["array", "null"], "items": item}


def mapping(value):
    return {"type": ["object", "null"], "additionalProperties": value}


def record(**keys):
    return {"type": ["object", "null"], "properties": keys, "additionalProperties": False}


def either(*forms):
    return {"anyOf": list(forms)}


def _expected(kind):
    if _is_optional(kind):
        kind = get_args(kind)[0]
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Figure:
        return {"$ref": "#/definitions/figure"}
    if origin is Mapping:
        return mapping(_expected(parts[1]))
    if origin in (tuple, Sequence):
        return listing(_expected(parts[0]))
    if is_dataclass(kind):
        found = record(**{each.name: _expected(each.type) for each in fields(kind)})
        return found | {"required": ["win", "probability"]} if kind is WinChance else found
    return TEXT


def _slot():
    def pays(description):
        return said(mapping(mapping(NUMBER)), description)

    path = {"type": "string"}
    wild = record(
        **{"except": said(listing(TEXT), "Symbols that it does not stand in for")},
        times=said(
            either(NUMBER, listing(NUMBER)),
            "Multiplies a win in which it stands in: a number, one for each reel, or `value` for its cell's value",
        ),
        each=said(FLAG, "Multiply once for every such wild"),
        adds=said(FLAG, "Add up the multipliers of such wilds"),
        expands=said(FLAG, "It fills its reel when wins are read"),
        alone=said(FLAG, "If false, a run of wilds alone never counts as another symbol"),
    )
    pattern = record(
        match=said(listing(TEXT), "A symbol, a group or `any` for each reel"),
        pays=NUMBER,
        order=said({"enum": ["fixed", "any"]}, "With `any`, the symbols may fall anywhere on the line"),
    )
    symbol_rule = record(
        reels=said(listing(NUMBER), "The reels that it is on, from 1"),
        count=said(NUMBER, "How many on each of those, such as 1..3"),
        gap=said(NUMBER, "The fewest other stops between two of it"),
        stack=said(NUMBER, "The length of each of its runs, such as 2..3"),
    )
    return record(
        strip_rules=said(
            record(reels=NUMBER, stops=NUMBER, symbols=mapping(symbol_rule)),
            "What the strips must be like. With no `reels`, `parsheet tune` makes them",
        ),
        like=said(TEXT, "Another slot, which this one overlays"),
        rows=said(either(NUMBER, listing(NUMBER)), "The window's height, or a chance's name; or one for each reel"),
        reels=said(
            either(listing(listing(TEXT)), path, mapping(listing(NUMBER))),
            "A list of strips, a spreadsheet's path, or `symbol: [count on each reel]`",
        ),
        cells=said(listing(TEXT), "In place of `reels`: for each reel, the chance from which each cell is drawn"),
        values=said(mapping(NUMBER), "For each valued symbol, a number, or the chance from which each cell draws one"),
        weights=said(either(listing(listing(NUMBER)), path), "Each stop's weight: a list for each reel, or a path"),
        top=said(record(reel=listing(TEXT), over=listing(NUMBER)), "A sideways reel, and the reels that it is over"),
        mystery=said(mapping(TEXT), "For each mystery symbol, the chance that reveals it"),
        groups=said(mapping(listing(TEXT)), "Names that pays may use for any of their members"),
        wilds=said(either(mapping(wild), listing(TEXT)), "Symbols that stand in for others"),
        lines=said(listing(either(NUMBER, listing(NUMBER))), "Paylines, as rows from the top: 12321"),
        direction=said({"enum": ["left", "right", "both", "any", None]}, "Where a run starts"),
        pays_in=said({"enum": ["coins", "bets", None]}, "With `bets`, every pay is multiplied by the play's bet"),
        line_pays=pays("`symbol: {run: pay}`, for one coin on a line"),
        pattern_pays=said(listing(pattern | {"required": ["match", "pays"]}), "Pays for combinations on a line"),
        ways_pays=pays("`symbol: {run: pay}`, for each way through adjacent reels"),
        cluster_pays=pays("`symbol: {smallest size: pay}`, for cells that touch"),
        count_pays=pays("`symbol: {smallest count: pay}`, anywhere in the window, in coins"),
        scatter_pays=pays("`symbol: {count: pay}`, anywhere in the window, times the bet"),
    )


def _game():
    shapes = {each.name: each.type for each in fields(Result)}
    product = record(product=listing(either(listing({}), TEXT)), copies=NUMBER)
    play = record(
        stake=said(NUMBER, "A number, or an expression over params. A scoring game has none"),
        bet=said(NUMBER, "What scatter pays and the cap multiply. By default the stake"),
        cap=said(NUMBER, "The most that a round may pay, in bets"),
    )
    jackpot = record(
        seed=said(NUMBER, "Where the meter starts"),
        contribution=said(NUMBER, "The share of each stake that it gains, such as 1%"),
        must_hit_by=said(NUMBER, "The meter is won before it passes this"),
    )
    packs = record(like=said(TEXT, "`standard`, or another deck"), copies=NUMBER, jokers=NUMBER)
    race = record(turn=said(TEXT, "The function that plays a turn"), players=NUMBER, target=NUMBER)
    targets = record(
        **dict.fromkeys(("rtp", "tolerance", "hit_rate", "sd", "top_award", "cap"), NUMBER),
        **dict.fromkeys(("marks", "frequencies", "shares", "bands"), mapping(NUMBER)),
    )
    sections = {
        "name": said(TEXT, "By default the file's name"),
        "source": said(TEXT, "Where the game comes from"),
        "notes": said(TEXT, "Text for reports"),
        "params": said(mapping({}), "Values that the rules read and --set may change"),
        "chance": said(
            mapping(either({"type": "string"}, listing({}), packs, mapping(NUMBER))),
            "What is drawn with replacement: a list, `value: weight`, or dice notation",
        ),
        "decks": said(
            mapping(either({"type": "string"}, listing({}), product, packs, mapping(NUMBER))),
            "Drawn without replacement: `standard`, a range, a list, `card: count`, a `product`, or `like` another",
        ),
        "tables": said(mapping({}), "Lists and maps for the rules to read"),
        "slots": said(mapping(_slot()), "Reels and what they pay"),
        "memory": said(mapping({}), "Values kept from round to round, with their first values"),
        "jackpots": said(mapping(jackpot), "Progressive meters"),
        "plays": said(mapping(play), "The bets on offer. Each plays the function of its name"),
        "races": said(mapping(race), "Games of turns to a target score"),
        "rules": said({"type": ["string", "null"]}, "Functions in a subset of Python, under `rules: |`"),
        "targets": said(mapping(targets), "For each play, the ranges that `tune` meets and `check` verifies"),
        "tuned": said(listing(TEXT), "What `parsheet tune` has changed"),
        "inferred": said(TEXT, "What `parsheet infer` has said of the reels"),
        "expect": said(
            record(**{name: _expected(shapes[name]) for name in ("plays", "slots", "races")}),
            "Figures for `parsheet check` to verify, in the shape of a result",
        ),
    }
    shared = {name: {"$ref": f"#/definitions/{name}"} for name in sections}
    whole = record(
        format=said({"enum": [FORMAT, str(FORMAT)]}, "The version of this format"),
        extends=said(TEXT, "A game file or a built-in game, which this one changes"),
        **shared,
        variants=said(mapping(record(**shared)), "Named changes to this game"),
    )
    figure = either(NUMBER, record(value=NUMBER, fraction=NUMBER, grade={"enum": list(_BY_GRADE)}))
    head = {"$schema": DRAFT, "title": "A parsheet game file"}
    return head | whole | {"type": "object", "required": ["format"], "definitions": sections | {"figure": figure}}


def _profile():
    whole = record(
        format={"enum": [FORMAT, str(FORMAT)]},
        **dict.fromkeys(("name", "source", "date", "notes"), TEXT),
        min_return=said(NUMBER, "Such as 75%"),
        max_return=said(NUMBER, "Such as 100%"),
        top_award_odds=said(NUMBER, "Each award must come at least once in so many rounds"),
        awards=said({"enum": ["all", "highest", None]}, "Which awards `top_award_odds` is for"),
        return_spread=said(NUMBER, "How far each play's return may be from the base mode's, such as 0.5%"),
        hit_odds=said(NUMBER, "Something must be paid at least once in so many rounds"),
        max_win_odds=said(NUMBER, "The largest total must come at least once in so many rounds"),
        min_books=said(NUMBER, "The fewest books of an exported table"),
        base_mode=said(FLAG, "Whether some play must cost one bet"),
        no_gaps=said(FLAG, "Whether each range between the smallest win and the largest must hold a win"),
        unchecked=said(listing(TEXT), "The limits that were not read in the source"),
    )
    return {
        "$schema": DRAFT,
        "title": "A parsheet profile of limits",
        **whole,
        "type": "object",
        "required": ["format"],
    }


def schemas():
    return {
        "game": _game(),
        "profile": _profile(),
        "result": _result(Result, "analyze or simulate"),
        "check": _check(),
        "bankroll": _result(Bankroll, "bankroll"),
        "audit": _result(Audit, "audit"),
        "infer": _result(Inferred, "infer"),
        "export": _result(Export, "export"),
    }


if __name__ == "__main__":
    for name, schema in schemas().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(schema, indent=1) + "\n")

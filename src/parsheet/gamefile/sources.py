"""Reads `chance` and `decks`."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from itertools import product
from math import prod

from parsheet.errors import suggestion
from parsheet.gamefile.nodes import Node
from parsheet.gamefile.notation import read_dice
from parsheet.gamefile.quantities import Quantities
from parsheet.model.poker import JOKER, STANDARD
from parsheet.model.sources import Chance, Deck, Dice
from parsheet.model.values import Value, brief, quoted, whole_weights

MAX_CARDS = 1_000_000


def _counted(values: list[Value]) -> list[tuple[Value, int]]:
    """Each distinct value with its number of copies. True and 1 stay apart."""
    first = {quoted(each): each for each in values}
    return [(first[shown], count) for shown, count in Counter(map(quoted, values)).items()]


def _listed(node: Node, quantities: Quantities) -> list[Value] | None:
    """The items of a list, of a range such as `1..49`, or of `standard`."""
    if not isinstance(node.content, str):
        return list(node.value()) if isinstance(node.content, list) else None
    if node.content.strip().lower() == "standard":
        return list(STANDARD)
    if not (found := re.fullmatch(r"\s*(-?\w+)\s*\.\.\s*(-?\w+)\s*", node.content)):
        return None
    low, high = (
        int(each) if re.fullmatch(r"-?\d{1,18}", each) else quantities.names.get(each) for each in found.groups()
    )
    if type(low) is not int or type(high) is not int or not 0 <= high - low < MAX_CARDS:
        raise node.error(
            f"a range goes up from one whole number to another, as in 1..49, and has at most {MAX_CARDS:,}"
        )
    return list(range(low, high + 1))


def read_chance(name: str, node: Node, quantities: Quantities) -> Chance | Dice:
    if (listed := _listed(node, quantities)) is not None:
        outcomes = _counted(listed)
    elif isinstance(node.content, str) and not node.is_null:
        notes: list[str] = []
        dice = read_dice(name, node.content, node.where, notes)
        for each in notes:
            quantities.warn(node.where, each)
        return dice
    elif isinstance(node.content, dict) and is_packs(node, {}):
        outcomes = _packs(name, node, quantities, {})
    else:
        given = {value: quantities.number(each, f"the weight of {brief(value)}") for value, each in node.typed_pairs()}
        total = sum(given.values())
        if total not in (0, 1) and all(weight < 1 for weight in given.values()):
            cause = f"the weights of {name!r} look like probabilities, but add up to {float(total):.10g}, not 1"
            quantities.warn(node.where, f"{cause}; each is taken as its share of that sum")
        weights = list(given.values())
        scaled = weights if all(isinstance(each, int) for each in weights) else whole_weights(weights)
        outcomes = [(value, int(weight)) for value, weight in zip(given, scaled, strict=True) if weight]
    if not outcomes:
        raise node.error(f"the chance {name!r} has no outcome with any weight")
    return Chance(name, tuple(outcomes))


def read_decks(nodes: Mapping[str, Node], quantities: Quantities) -> dict[str, Deck]:
    return {name: _deck(name, node, quantities, nodes) for name, node in nodes.items()}


def is_packs(node: Node, decks: Container[str]) -> bool:
    """Whether `like` names a deck. Otherwise it is a card, with its count."""
    like = node.content.get("like") if isinstance(node.content, dict) else None
    if like is None or not isinstance(named := like[1].content, str):
        return False
    return (
        named in decks
        or named.lower() == "standard"
        or ".." in named
        or not {"copies", "jokers"}.isdisjoint(node.content)
    )


def _packs(name: str, node: Node, quantities: Quantities, decks: Mapping[str, Node]) -> list[tuple[Value, int]]:
    entries = node.entries(f"the deck {name!r}", ("like", "copies", "jokers"))
    like, others = entries["like"].text("`like`"), {each: deck for each, deck in decks.items() if each != name}
    if like in others:
        cards = dict(_deck(like, others[like], quantities, others).cards)
    elif listed := _listed(entries["like"], quantities):
        cards = dict(_counted(listed))
    else:
        raise entries["like"].error(f"no other deck named {like!r}{suggestion(like, ['standard', *others])}")
    copies = quantities.whole(entries["copies"], "`copies`", 1) if "copies" in entries else 1
    if jokers := quantities.whole(entries["jokers"], "`jokers`") if "jokers" in entries else 0:
        cards[JOKER] = cards.get(JOKER, 0) + jokers
    return [(card, count * copies) for card, count in cards.items()]


def _deck(name: str, node: Node, quantities: Quantities, decks: Mapping[str, Node]) -> Deck:
    if (listed := _listed(node, quantities)) is not None:
        cards = _counted(listed)
    elif is_packs(node, decks) and "product" not in node.content:
        cards = _packs(name, node, quantities, decks)
    elif isinstance(node.content, dict) and "product" in node.content:
        entries = node.entries(f"the deck {name!r}", ("product", "copies"))
        factors = [_factor(each, quantities) for each in entries["product"].items("`product`")]
        copies = quantities.whole(entries["copies"], "`copies`", 1) if "copies" in entries else 1
        if prod(map(len, factors)) > MAX_CARDS:
            raise node.error(f"the deck {name!r} has more than {MAX_CARDS:,} kinds of card")
        cards = [(card, count * copies) for card, count in _counted(list(product(*factors)))]
    elif isinstance(node.content, dict):
        counts = ((card, quantities.whole(each, f"the count of {brief(card)}")) for card, each in node.typed_pairs())
        cards = [(card, count) for card, count in counts if count]
    else:
        raise node.error(
            f"the deck {name!r} must be `standard`, a range, a list of cards, `card: count`, or a `product`"
        )
    if not cards:
        raise node.error(f"the deck {name!r} has no cards")
    return Deck(name, tuple(cards))


def _factor(node: Node, quantities: Quantities) -> tuple[Value, ...]:
    named = quantities.names.get(node.content) if isinstance(node.content, str) else None
    if isinstance(named, tuple):
        return named
    return tuple(_listed(node, quantities) or (each.value() for each in node.items("each part of a `product`")))

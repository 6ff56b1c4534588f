"""Tiny random games in which given features meet. A seed fixes a game, and the seeds go through the pairs."""

import json
import re
from functools import cache
from random import Random

from oracle import tiny_slots
from oracle.fragments import FRAGMENTS, SPINS
from oracle.trials import STRATEGY

_TERMS = ("must-hit-by", "caps", "races")
FEATURES = tuple(dict.fromkeys([*FRAGMENTS, *_TERMS, *tiny_slots.KEYS]))
FORBIDDEN = {frozenset(("races", each)) for each in ("wagers", "progressives", "caps", "hidden draws")}
"""The pairs that the language refuses."""
STRIDE = 5
_ENDLESS = ("loops", "retriggers", "recursion", "running totals", "growing multipliers", "walking wilds")
_LONG = (*_ENDLESS, "explosions")
_COSTLY = (*_LONG, "progressives", "races", "sticky wilds", "hold and win", "collectors")
_WITHOUT_SLOTS = [each for each, pieces in FRAGMENTS.items() if not re.search("SLOT|<S>", "".join(pieces))] + [*_TERMS]
_SOURCES = {
    "die": ["d2", "d3"],
    "loaded": [{0: 2, 1: 1, 2: 1}, {0: 1, 2: 3}],
    "burst": ["d2!", "d2!", "d3!", "d2!-1", "2d2!kh0+d2", "d2!+d2"],
    "shoe": [{0: 2, 1: 2, 2: 1}, {0: 3, 1: 1, 2: 2}, {0: 2, 2: 3}],
    "pack": [{"product": [[2, 14], ["S", "H"]]}],
    "cards": [{"product": [[1, 2], ["red", "black"]]}],
}


@cache
def _open_to(features, size):
    """Of every five games one may have any features, one has no slot, and three have neither slots nor long loops."""
    return [each for each in features if not size or (each in _WITHOUT_SLOTS and (size == 1 or each not in _LONG))]


def pair_of(seed, features=FEATURES):
    features = _open_to(features, seed % STRIDE)
    apart, at = divmod(seed // STRIDE % (len(features) * (len(features) // 2)), len(features))
    return [features[at], features[(at + apart + 1) % len(features)]]


def game(seed, features=FEATURES):
    """The text of a game, and its features: a pair, and some more unless the pair is forbidden."""
    random, wanted = Random(seed), pair_of(seed, features)
    more = random.choice([0, 1, 1, 2] if seed % STRIDE else [1, 3, 5, 6, 6]) * (set(wanted) not in FORBIDDEN)
    for each in random.sample(_open_to(features, seed % STRIDE), more):
        is_costly = each in _COSTLY and random.random() < (0.95 if any(e in _COSTLY for e in wanted) else 0.5)
        if each not in wanted and not is_costly and all({each, other} not in FORBIDDEN for other in wanted):
            wanted.append(each)
    return _Writer(random, wanted).text(), wanted


def met(wanted, truth):
    """The features that had a part in play, as the oracle saw it."""
    needs = {"caps": "capped"} | tiny_slots.KINDS
    needs |= {each: "spin" for each in tiny_slots.KEYS if each not in needs}
    return [each for each in wanted if each in ("must-hit-by", "races") or needs.get(each, each) in truth.reached]


class _Writer:
    def __init__(self, random, wanted):
        self.random, self.wanted, self.has = random, wanted, wanted.__contains__
        self.functions, self.names = [], 0
        self.main, self.side = [], []
        """The features of each slot."""

    def text(self):
        random, has = self.random, self.has
        pieces = [(each, "main") for each in self.wanted if each in FRAGMENTS] + self._spins()
        random.shuffle(pieces)
        body = self._block(pieces, []) or []
        if has("races"):
            body.append("pay(odds(2 / 3))")
        elif not body or random.random() < 0.4 or not any("pay(" in line or "spin(" in line for line in body):
            body.append(self._filled(random.choice(["pay(draw((0, 1, 4)))", "<P>"]), []))
        if has("strategies"):
            known = "seen" + " + memory.m" * has("memory") + " + race.mine" * has("races")
            self.functions += [f"def {STRATEGY}(options, seen=0):", f"    return options[({known}) % len(options)]"]
        rules = "\n".join(f"  {line}" for line in [*self.functions, "def play():", *_indented(body)])
        keys = {"format": 1} | {key: each for key, each in self._keys(rules).items() if each}
        return "".join(f"{key}: {_flow(each)}\n" for key, each in keys.items()) + f"rules: |\n{rules}\n"

    def _spins(self):
        """Shares out the features between the slots, and gives a piece to each slot that none spins yet."""
        spinning = [each for each in self.wanted if each in FRAGMENTS and each not in _WITHOUT_SLOTS]
        for each in [*spinning, *(each for each in self.wanted if each in tiny_slots.KEYS)]:
            (self.main if tiny_slots.fits(each, self.main) else self.side).append(each)
        keyed = [(slot, [e for e in getattr(self, slot) if e in tiny_slots.KEYS]) for slot in ("main", "side")]
        return [(None, slot) for slot, own in keyed if own and not any(e in FRAGMENTS for e in getattr(self, slot))]

    def _block(self, pieces, scope):
        """The lines of some pieces, each inside or after the one before. The variables that they set join `scope`."""
        lines = []
        while pieces:
            (feature, slot), *pieces = pieces
            slot = "side" if feature in self.side else slot
            template = self.random.choice(FRAGMENTS[feature] if feature else SPINS)
            inside = [
                each
                for each in pieces
                if "BODY" in template and self.random.random() < 0.6 and self._nests(each[0], feature)
            ]
            pieces = [each for each in pieces if each not in inside]
            lines += self._piece(template.replace("#", f"# {feature or slot}"), slot, inside, scope)
        return lines

    def _nests(self, inner, outer):
        """A deck would run out in a loop without end."""
        return not (outer in (*_ENDLESS, "sticky wilds") and inner in ("decks", "deck changes"))

    def _piece(self, template, slot, inside, scope):
        self.names += 1
        number, lines = self.names, []
        known, is_function = [(0, name) for name in scope], False
        outside, function = known, []
        for line in template.split("\n"):
            code = line.lstrip()
            depth = len(line) - len(code)
            if not depth:
                is_function = code.startswith("def ")
                known = [] if is_function else outside
            known[:] = [each for each in known if each[0] <= depth]
            names = [name for _, name in known]
            if code == "BODY":
                made = self._block(inside, names) or [self._filled("<P>", names)]
            else:
                made = [self._filled(code, names).replace("SLOT", slot)]
                made = [re.sub(r"\$(\w+)", rf"\g<1>{number}", made[0])]
            (function if is_function else lines).extend(" " * depth + each for each in made)
            sets = code if code.startswith(("def ", "for ")) else code.rpartition(" = ")[0]
            deeper = 4 * code.startswith(("def ", "for "))
            fresh = [f"{name}{number}" for name in re.findall(r"\$([uv])\b", sets)]
            known += [(depth + deeper, name) for name in fresh if name not in names]
        self.functions += function
        scope[:] = [name for depth, name in outside if not depth]
        return lines

    def _filled(self, code, scope):
        random = self.random

        def variable():
            return random.choice(scope[-2:] + scope)

        def hole(found):
            match found[1]:
                case "X":
                    return variable() if scope and random.random() < 0.9 else random.choice(["draw((0, 1))", "1", "2"])
                case "C" if scope and random.random() < 0.75:
                    return f"({variable()} {random.choice(['!= 0', '== 1', '!= 1', '% 2 == 0'])})"
                case "C":
                    return random.choice(["odds(1 / 2)", "odds(1 / 3)", "odds(3 / 4)"])
                case "P":
                    amount = random.choice(["<X>", "<X>", "<X> + 1", "2 * <X>", "3", "1"] + ["1 / 2"] * self.halves)
                    return f"pay({amount}" + random.choice(["", "", "", ', "bonus"', ', "bonus"', ', "cap"']) + ")"
                case "R":
                    return random.choice(["odds(1 / 20)", "odds(1 / 50)", "odds(1 / 100)"])
                case "S":
                    terms = ["", "", "", ", times=2", ", times=<X>", ", lines=1", ', label="base"']
                    return f"spin(SLOT{random.choice(terms)})"
                case "Q":
                    asked = ['count("S")', 'count("S")', 'reels_with("S")', 'lines_with("A", 1)', 'count("A")']
                    return "$w." + random.choice(asked[: 3 if self.has("counts only") else 5])
            return random.choice(found[1].split("|"))

        self.halves = not self.has("races") and random.random() < 0.3
        code = code.replace(" < ", "\0")
        while code != (code := re.sub(r"<([^<>]*)>", hole, code)):
            pass
        source = "shoe" if self.has("decks") and not any(map(self.has, _ENDLESS)) else random.choice(["die", "loaded"])
        owing = " and race.mine >= 1" * self.has("races")  # A score that fell without limit would have no last state.
        return code.replace("\0", " < ").replace("SOURCE", source).replace("OWING", owing)

    def _keys(self, rules):
        random, has = self.random, self.has
        used = {name: random.choice(each) for name, each in _SOURCES.items() if re.search(rf"\b{name}\b(?!\")", rules)}
        used |= {"twin": used["shoe"]} if "twin" in rules else {}  # A chance with the same weights as the deck.
        decks = {name: used.pop(name) for name in ("shoe", "cards", "pack") if name in used}
        slots = {
            name: tiny_slots.slot(random, getattr(self, name), used)
            for name in ("main", "side")
            if re.search(rf"\({name}\b", rules)
        }
        memory = {name: first for name, first in (("m", 0), ("held", None)) if f"memory.{name}" in rules}
        is_staked = any(map(has, ("wagers", "progressives", "must-hit-by"))) or random.random() < 0.8
        terms = random.choice([{"stake": 1}, {"stake": 2}, {"stake": 2}, {"stake": 4, "bet": 1}]) if is_staked else {}
        jackpots = {}
        if has("progressives"):
            share = random.choice([1, 1, 1, 0.5, 0]) / terms["stake"] / (1 + (terms["stake"] == 1))
            jackpots["Grand"] = {"seed": random.choice([0, 1, 3, 5, 5]), "contribution": share}
        if has("must-hit-by"):
            seed, share = random.choice([0, 1, 3, 6]), 0.5 / max(1, terms["stake"] // 2)
            jackpots["Mystery"] = {
                "seed": seed,
                "contribution": share,
                "must_hit_by": seed + random.choice([1, 1.5, 2]),
            }
        if has("caps"):
            terms["cap"] = random.choice([1, 1, 2, 2, 3, 1.5] + [5, 7] * bool(jackpots))
        keys = {"params": {"offer": False} if "offer" in rules else {}}
        keys |= {"chance": used, "decks": decks, "slots": slots, "memory": memory, "jackpots": jackpots}
        if has("races"):
            players = 2 if "choose(" in rules or "keep(" in rules else random.choice([1, 2, 2, 3])
            race = {"turn": "play", "players": players, "target": random.randint(1 + (players < 3), 5 - players)}
            return keys | {"races": {"game": race | ({"cap": terms["cap"]} if has("caps") else {})}}
        return keys | {"plays": {"play": terms}}


def _indented(lines):
    return [f"    {line}" for line in lines]


def _flow(value):
    return json.dumps(value).replace('"', "")

"""Hypothesis strategies for small game files. Each has one play, `play`, or one race, `game`."""

import re
from textwrap import indent

import yaml
from hypothesis import HealthCheck, Phase, given, settings, strategies
from oracle import random_slots, themes
from oracle.random_rules import COMMON, Author, Scope, indented


def for_games(maker, count):
    """Runs a test on the `text` of this many games, or of a hundred times as many in the long mode of conftest.py."""
    searching = settings(
        max_examples=count if settings.default.derandomize else count * 100,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: searching(given(text=strategies.randoms(use_true_random=True).map(maker))(test))


def written(keys, rules):
    """A game file, less the functions and the names that its rules do not use."""
    functions = re.split(r"\n+(?=def )", rules.strip())
    rules = "\n\n".join(f for f in functions if not re.match(r"def (parity|shown|padded)", f) or _is_called(f, rules))
    used = set(re.findall(r"\w+", rules + str(keys.get("slots", "")) + " level" * ("loaded" in rules)))
    for section in ("params", "chance", "decks", "tables", "memory"):
        keys[section] = {name: each for name, each in keys.get(section, {}).items() if name in used}
    kept = {"format": 1} | {key: each for key, each in keys.items() if each}
    return yaml.safe_dump(kept, sort_keys=False, default_flow_style=None) + "rules: |\n" + indent(rules, "  ") + "\n"


def _is_called(function, rules):
    return rules.count(re.match(r"def (\w+)", function)[1]) > 1


def _sources(random):
    return {
        "params": {"level": random.randint(0, 2)},
        "chance": {
            "die": random.choice(["d2", "d3", "d3", "d4"]),
            "dice": random.choice(["2d2", "3d2kh2", "d3-1", "2d3kl1", "dF", "d3ro1"]),
            "loaded": {0: random.randint(1, 5), random.choice([1, -1]): 2, 3: random.choice([0, 1, "level + 1"])},
            "prize": random.choice([{0: 0.25, 2.5: 0.75}, ["1/3", 1, 1]]),
            "colour": {"a": 1, "red": random.randint(1, 3)},
        },
        "decks": {
            "shoe": {card: random.randint(1, 3) for card in (1, 2, random.choice([3, 5]))} | {0: 2},
            "cards": {"product": [[1, 2], ["red", "black"]], "copies": random.randint(1, 2)},
        },
        "tables": {"prizes": {0: 2, 1: 5, 3: 1}, "ladder": [4, 1, 2], "names": ["ab", "c"]},
    }


def _terms(random, staked=False):
    terms = random.choice([{"stake": 1}, {"stake": 2}, {"stake": 0.5}, {"stake": 3, "bet": 2}] + [{}] * (not staked))
    return terms | ({"cap": random.choice([1, 2, 2.5, 6])} if random.random() < 0.25 else {})


def _play(random, author, length, ending=(), **keys):
    terms = _terms(random)
    if "stake" in terms and random.random() < 0.4:
        author.effects += ("wager(<K>)", "wager(abs(<N>))")
    return written(_sources(random) | keys | {"plays": {"play": terms}}, author.rules("play", length, ending=ending))


def long_rules(random):
    """Much code and few draws. Some of it goes wrong."""
    author = Author(random, draws=1, choices=random.randint(0, 2), risk=random.choice([0, 0, 0.1]))
    author.effects += ("mark(shown(<A>))", "mark(shown(<A>))", "memory.meter = <I>", "memory.meter += <I>")
    author.cells = ("memory.meter",)
    return _play(random, author, random.randint(3, 7), memory={"meter": 1})


def draws(random):
    return _play(random, Author(random, draws=random.randint(2, 4)), random.randint(1, 4))


def faults(random):
    return _play(random, Author(random, draws=2, risk=0.3), random.randint(1, 3))


def choices(random):
    return _play(random, Author(random, draws=3, choices=3), random.randint(2, 4))


def memories(random):
    author = Author(random, draws=2, cells=("memory.meter", "memory.meter", "memory.lit"))
    author.effects += ("memory.meter = <I> % 3", "memory.lit = <B>")
    ending = random.choice([["memory.meter = (memory.meter + <I>) % 3"], ["memory.meter = min(3, memory.meter + <B>)"]])
    return _play(random, author, random.randint(1, 3), ending, memory={"meter": 0, "lit": False})


def races(random):
    """Whatever is chosen, a turn may score. Choices are left to two players, for whom best play has one meaning."""
    players = random.choice([1, 2, 2, 2, 3])
    author = Author(random, draws=1, choices=2 * (players == 2), cells=("race.mine", "race.theirs", "race.target"))
    author.effects = ("pay(<I> % 3)", "pay(<B>)", "mark('seen')")
    if random.random() < 0.25:
        author.cells += ("memory.lit",)
        author.effects += ("memory.lit = <I> % 2",)
    race = {"turn": "turn", "players": players, "target": random.randint(1, 6 - players)}
    rules = author.rules("move", random.randint(0, 2), depth=1) + "\ndef turn():\n    move()\n    pay(odds(1 / 3))\n"
    return written(_sources(random) | {"memory": {"lit": 0}, "races": {"game": race}}, rules)


def slots(random):
    body = random.choice(random_slots.ROUNDS)
    machines = random_slots.slots(random, 30 if "free" in body else 120)
    body = body.replace("LINES", str(random.randint(1, len(machines["main"].get("lines", [0])))))
    if "free" not in body:
        del machines["free"]
    keys = {"chance": random_slots.SOURCES, "slots": machines, "memory": {"meter": 0}}
    return written(keys | {"plays": {"play": _terms(random, "wager" in body)}}, "def play():" + indent(body, "    "))


def _themed(random, theme, lone=False, **keys):
    """Rules about a theme's values, at times with choices or a memory. A `lone` value has too many cases for those."""
    author = Author(random, 1 if lone else random.randint(2, 3), 2 * (not lone and random.random() < 0.2), theme=theme)
    author.effects, ending = tuple(each.strip() for each in theme.effects.split(";")), []
    if not lone and not author.choices and random.random() < 0.15:
        author.cells, ending = ("memory.meter",), ["memory.meter = (memory.meter + <I>) % 2"]
    sources = _sources(random)
    keys = {key: sources.get(key, {}) | each for key, each in keys.items()}
    return _play(random, author, random.randint(0, 3), ending, memory={"meter": 0}, **keys)


def pools(random):
    faces = random.choice(["d3", "d3", "dF", {0: 3, 2: 1, 5: 2}, {-2: 1, 1: 1, 2: 3}, [0.5, 1, 1], "d2"])
    return _themed(random, themes.POOLS, chance={"faces": faces})


def cards(random):
    parts = random.choice([[[1, 2, 3], ["a", "b"], [0]], [[1, 2], ["a"], [0, 1]], [[2], ["a", "b"], [0, 1]]])
    return _themed(random, themes.CARDS, decks={"pack": {"product": parts, "copies": random.randint(1, 2)}})


def windows(random):
    return _themed(random, themes.WINDOWS, chance=random_slots.SOURCES, slots=random_slots.slots(random, 16))


def exploding(random):
    """A roll that has no last outcome."""
    wild = random.choice(["d6!", "d6!", "d4!", "d5!-3", "4-d6!", "d6!+d2", "2d6!kh1", "2d6!kl1", "2d6!"])
    return _themed(random, themes.ROLLS, lone=True, chance={"wild": wild})


def counters(random):
    """A loop that is, or looks like, a retrigger or a battle."""
    opening, test, moves = random.choice(themes.COUNTERS)
    terms = _terms(random)
    effects = ("pay(<I> % 3)", "pay(<B>, 'bonus')", "mark('spin')", "pay(1 + state)", "pay(draw(die))", "pay(-<B>)")
    author = Author(random, 1, effects=effects + ("wager(<B>)",) * ("stake" in terms))
    scope = Scope({"state": "I"} | ({"left": "I"} if random.random() < 0.1 else {}))

    def some(templates, most):
        return [author.fill(each, scope, 1) for each in random.sample(templates, random.randint(0, most))]

    body = [random.choice(each.split(";")).strip() for each in moves]
    for line in some(author.effects, 2) + some(themes.ASIDES, 2):
        body.insert(random.randint(1 if "continue" in line else 0, len(body)), line)
    body = "\n".join(body).split("\n")
    opening = ["left = played = state = 0", author.fill(random.choice(opening.split(";")).strip(), scope, 0)]
    test, otherwise = random.choice(test.split(";")).strip(), some(author.effects, 1) or ["pass"]
    closing = some([*author.effects, "pay(state)", "pay(left % 2)", "mark(played > 2)"], 1) or ["pass"]
    play = [*opening, f"while {test}:", *indented(body), "else:", *indented(otherwise), *closing]
    keys = _replaced_sources(random)
    keys["chance"]["award"] = random.choice([{0: 11, 1: 1}, {0: 24, 2: 1}, {0: 40, 1: 2, 3: 1}])
    return written(keys | {"plays": {"play": terms}}, "\n".join(["def play():", *indented(play), COMMON]))


def _replaced_sources(random):
    """For a round with no last path, in which a deck would run out."""
    keys = _sources(random)
    keys["chance"] |= keys.pop("decks") | {"cards": [[1, "red"], [2, "red"], [2, "black"]]}
    return keys


_ENDLESS = [
    "def play():\n    meter = 0\n    while True:\n        BODY\n        if LAST:\n            return",
    "def play(meter=0):\n    BODY\n    if not LAST:\n        play(meter)",
    "def play():\n    again(0)\n\ndef again(meter):\n    BODY\n    return 0 if LAST else 1 and again(meter) and 0",
]


def loops(random):
    """A round with no last path, as a loop or a recursion."""
    author = Author(random, 2, random.choice([0, 0, 2]), effects=("pay(<I> % 3)", "pay(<B>, 'bonus')", "mark(<B>)"))
    body, scope = author.block(Scope({"meter": "I"}), 1, random.randint(0, 2))
    author.draws += 1
    body += [author.fill("meter = (meter + <I>) % 4", scope)]
    last = author.fill(random.choice(["(odds(4 / 5) or <B>)", "(odds(9 / 10) or meter == 3)"]), scope)
    play = re.sub(r"( +)BODY", lambda found: indent("\n".join(body), found[1]), random.choice(_ENDLESS))
    return written({"plays": {"play": {}}} | _replaced_sources(random), f"{play.replace('LAST', last)}\n\n{COMMON}")

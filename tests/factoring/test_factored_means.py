"""The means that are worked out reel by reel, against following every window of small random slots."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import product
from math import prod
from pathlib import Path
from random import Random
from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsheet.errors import OutOfReach
from parsheet.exact.factoring import measures
from parsheet.exact.factoring.means import factored_means
from parsheet.gamefile.loader import text_tree, tree_model
from parsheet.machine.draws import requested
from parsheet.machine.interpreter import Machine
from parsheet.machine.ledger import Ledger
from parsheet.machine.window import Landing, Terms, spun
from parsheet.model.layer import made_layer
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget

RULES = {
    "sticky": """
        held = None
        for _ in range(draw((1, 2, 3))):
            held = spin(main, held=held, label="free").only("Wild")
    """,
    "sticky from the trigger": """
        window = spin(main)
        if window.count("Star") >= 2:
            mark("trigger")
            spins = draw((1, 2))
            held = window.only(("Wild", "Star"))
            for _ in range(spins):
                held = spin(free, held=held, times=2).only(("Wild", "Star"))
    """,
    "until no new wild": """
        held = spin(main).only("Wild")
        while held:
            new = spin(free, held=held, times=len(held), label="respin").only("Wild")
            if len(new) == len(held):
                break
            mark("grew")
            held = new
    """,
    "walking, and a count read afterwards": """
        window = spin(main)
        held = window.only("Wild").moved(-1)
        while held and odds(1 / 2):
            held = spin(main, held=held, label="walk").only("Wild").moved(-1)
        if window.count("Star") > 1:
            mark("trigger")
            pay(5, "bonus")
    """,
    "walking to the right, with a growing multiplier": """
        held, times = spin(main).only("Wild").moved(1), 1
        while held and odds(1 / 3):
            times += 1
            held = spin(free, held=held, times=times).only("Wild").moved(1)
            pay(2 * times, "step")
    """,
    "retriggers without limit": """
        left, held = 2, None
        while left > 0:
            window = spin(main, held=held)
            held = window.only("Wild")
            left += 1 if window.reels_with("Star") == 3 and odds(1 / 4) else -1
    """,
    "random wilds that stay": """
        held = layer([], "Wild")
        for _ in range(2):
            held = held + layer([(draw((0, 1, 2)), 0)], "Wild")
            held = spin(main, held=held).only("Wild")
        wager(held.counts("Wild")[1])
    """,
    "coins that are added up": """
        window = spin(free, held=layer([(0, 0), (1, 0), (2, 1)], "A"), paid=False)
        pay(3 * window.win, "tripled")
        held = spin(main, held=window.only(("A", "Star"))).only("Star")
        pay(2 * held.total("Star") + 1, "coins")
        pay(-len(held), "fee")
    """,
    "a total that is paid at the end": """
        held, total = None, 0
        for _ in range(2):
            window = spin(main, held=held, paid=False)
            held = window.only("Wild")
            total += window.win
        pay(total, "all")
    """,
    "two layers": """
        wilds = stars = layer([], "A")
        for _ in range(3):
            window = spin(main, held=wilds)
            wilds, stars = window.only("Wild"), stars + window.only("Star")
        pay(stars.count("Star") ** 2, "seen")
    """,
    "a helper that gives two things": """
        held, stars = again(None)
        while stars == 1 and odds(1 / 2):
            held, stars = again(held)
    """,
}
HELPER = """
def again(held):
    window = spin(main, held=held)
    return window.only("Wild").moved(-1), window.count("Star")
"""
WILDS = ["{}", "{times: 3}", "{times: 2, adds: true}", "{expands: true}", "{times: [2, 1, 3], each: true}"]
VALUED_WILDS = ["{times: value}", "{times: value, adds: true}", "{times: value, expands: true, each: true}"]


def random_game(seed, rules):
    random = Random(seed)

    def reels():
        strips = [[random.choice(("A", "B", "Star")), "A", "Star"] for _ in range(3)]
        for strip in random.sample(strips, 2):
            strip[0] = "Wild"
        random.choice(strips).insert(2, "B")
        return strips

    wild = random.choice(WILDS + VALUED_WILDS)
    values = "Wild: boost, " * (wild in VALUED_WILDS) + ("Star: boost" if "total" in rules else "Star: 2")
    pays = random.choice(["lines: [111, 121, 222], line_pays", "ways_pays"])
    return f"""
format: 1
chance: {{boost: {{2: 2, 5: 1}}}}
slots:
  main: {{rows: 2, reels: {reels()}, values: {{{values}}}, wilds: {{Wild: {wild}}},
         direction: {random.choice(["left", "right", "both"])},
         {pays}: {{A: {{2: 1, 3: 4}}, B: {{3: 2.5}}}}, scatter_pays: {{Star: {{3: 2}}}}}}
  free: {{like: main, reels: {reels()}}}
plays: {{pull: {{stake: 2}}}}
rules: |
{indent("def pull():" + indent(dedent(rules), "    ") + HELPER, "  ")}
"""


def program_of(text):
    model = tree_model(Path("game.yaml"), text_tree(text, Path("game.yaml")))
    return play_program(model, model.plays["pull"])


def sampled(make):
    """Each result of a function that takes a sampler, with its chance."""
    pending = [()]
    for taken in pending:
        chances, replay = [], iter(taken)

        def draw(chance, taken=taken, chances=chances, replay=replay):
            if (at := next(replay, None)) is None:
                more = (*taken, *[0] * (len(chances) - len(taken)))
                pending.extend((*more, each) for each in range(1, len(chance.outcomes)))
            chances.append(chance.weights[at or 0] / chance.total)
            return chance.values[at or 0]

        yield make(draw), prod(chances)


def forks(machine, name, args):
    if name == "odds":
        return [(True, float(args[0])), (False, float(1 - args[0]))]
    if name == "draw":
        draw = requested(machine, name, args)
        return [(value, weight / sum(draw.weights)) for value, weight in zip(draw.values, draw.weights, strict=True)]
    if name == "drawn_layer":
        return list(sampled(lambda draw: made_layer(*args, draw)))
    return windows_of(Terms.of_spin(args, machine.program.bet))


@lru_cache(256)
def windows_of(terms):
    landings = [Landing(each, (2, 2, 2)) for each in product(*(range(len(reel.strip)) for reel in terms.slot.reels))]
    windows = (sampled(lambda draw, at=at: spun(terms, at, draw)) for at in landings)
    return [(window, chance / len(landings)) for each in windows for window, chance in each]


def brute_force(program):
    """Every state with its real layers, one draw at a time, until hardly any chance is left."""
    machine, sums, known = Machine(program), Counter(), {}

    def run(frames, marks, prize=None):
        machine.ledger = ledger = Ledger()
        if prize:
            machine.book(*prize)
        machine.advance(frames)
        found = {("wagered", ""): ledger.wagered}
        for label, (amount, count) in ledger.pays.items():
            found |= {("paid", label): amount, ("pays", label): count}
        for name, count in ledger.marks.items():
            found |= {("marks", name): count, ("marked", name): name not in marks}
        kept = ((each.routine.function, each.pc, each.registers) for each in frames)
        stack = tuple((function, pc, tuple(values[at] for at in function.live[pc])) for function, pc, values in kept)
        return (stack, marks | set(ledger.marks)) if frames[-1].op.name != "return" else None, found

    def thawed(stack):
        frames = [machine.frame(function) for function, _, _ in stack]
        for frame, (function, pc, values) in zip(frames, stack, strict=True):
            frame.pc = pc
            for at, value in zip(function.live[pc], values, strict=True):
                frame.registers[at] = value
        return frames

    def step(stack, marks):
        top, onward, added = thawed(stack)[-1], defaultdict(float), Counter()
        for outcome, chance in forks(machine, top.op.name, top.args):
            frames = thawed(stack)
            frames[-1].resume(outcome)
            to, found = run(frames, marks, (outcome, top.args[3]) if top.op.name == "spin" else None)
            onward[to] += chance
            added.update({tally: chance * amount for tally, amount in found.items()})
        added["draws", ""] = top.op.name != "drawn_layer"
        return onward, added

    first, found = run([machine.frame(program.functions[program.entry])], frozenset())
    sums.update(found)
    now = {first: 1.0}
    while now:
        later = defaultdict(float)
        for state, chance in now.items():
            onward, added = known[state] = known.get(state) or step(*state)
            sums.update({tally: chance * amount for tally, amount in added.items()})
            for to, odds in onward.items():
                later[to] += chance * odds
        now = {state: chance for state, chance in later.items() if state and chance > 1e-13}
    return sums


def assert_agrees(program, most_error=1e-9):
    tallies, uncounted = factored_means(program, Budget(30))
    truth = brute_force(program)
    for tally in tallies.keys() | truth.keys():
        if tally[0] != "pays" or tally[1] not in uncounted:
            found, size = tallies.get(tally), max(1, abs(truth[tally]))
            error = float(found.rad()) if found else 0
            assert abs(float(found or 0) - truth[tally]) <= error + 1e-8 * size, tally
            assert error <= most_error * size, tally


@pytest.mark.parametrize("name", RULES)
@settings(max_examples=settings().max_examples // 25, phases=["generate"])
@given(seed=st.integers(0, 10**6))
def test_every_mean_is_that_of_following_every_window(name, seed):
    assert_agrees(program_of(random_game(f"{name} {seed}", RULES[name])))


@pytest.mark.parametrize("few", [0, 10**6])
def test_tensors_and_mixtures_agree(monkeypatch, few):
    monkeypatch.setattr(measures, "FEW_TERMS", few)
    assert_agrees(program_of(random_game(1, RULES["until no new wild"])))


@pytest.mark.parametrize("name", [name for name in RULES if "walking" in name or "limit" in name])
def test_the_bound_holds_when_much_is_left_to_it(monkeypatch, name):
    monkeypatch.setattr("parsheet.exact.factoring.means.NEGLIGIBLE", 1e-3)
    monkeypatch.setattr("parsheet.exact.factoring.means.TOLERANCE", 1e9)
    assert_agrees(program_of(random_game(2, RULES[name])), most_error=1e3)


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ("pay(held.total('Star') ** 2)", "do more with the cells' values"),
        ("pay(held.total('Star') > 4)", "do more with the cells' values"),
        ("spin(main, times=held.total('Star'))", "a draw depends on"),
        ("spin(main, held=held + held.moved(1))", "moved differently"),
        ("pay(len(held.places('Star')))", "read more of a layer"),
        ("pay((held, 1) == (held.moved(1), 1))", "on a tuple that holds a layer"),
        ("pay(window.win * len(held))", "depends on its window"),
        ("pay(window.win > 2)", "do more with a spin's win"),
        ("window.tumble()", "read more of a window|tumble"),
    ],
)
def test_what_does_not_factor_is_declined(last, cause):
    rules = f"\nwindow = spin(main)\nheld = window.only('Star')\n{last}\n"
    with pytest.raises(OutOfReach, match=cause):
        factored_means(program_of(random_game(3, rules)), Budget(30))

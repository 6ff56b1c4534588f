"""Scans in machine code against scans in the interpreter."""

import json
from dataclasses import replace
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis.strategies import integers
from reels.small_slots import examples, random_slot

from parsheet.cluster.transport import carry_out, release
from parsheet.errors import GameError, OutOfReach
from parsheet.exact.enumeration import scan as scans
from parsheet.exact.enumeration.jobs import Hands, Job, Windows
from parsheet.exact.enumeration.scan import interpreted, scan
from parsheet.gamefile.loader import load_model
from parsheet.machine.window import Terms
from parsheet.model.slot import Wild
from parsheet.rules.program import play_program
from parsheet.runtime.budget import Budget

pytest.importorskip("llvmlite")
from parsheet.exact.enumeration.compiled import accumulators, scanner, window_walk, worker

RULES = """
def pull():
    window = spin(main)
    for each in range(0):
        cascade(window, main), counts(window, main), rebuilt(window, main), huge(window, main), kept(window, main)
        endless(window, main), faulty(window, main), telling(window, main), hand((), 0), faulty_hand((), 0)

def cascade(window, slot):
    step = 0
    while (window.win or window.count("S") >= 2) and step < 4:
        step += 1
        mark(f"step {step}")
        also = "S" if window.count("S") >= 2 else ("X", "CW") if step == 3 else None
        window = window.tumble(times=step / 2, label=None if step > 1 else step, also=also)
    memory.steps += step
    return step, window.win > 0

def counts(window, slot):
    if window.reels_with("S") == 1:
        wager(window.lines_with("AB", 2) / 3)
        pay(-1, "fee")
    if window.win > 20:
        return window.count("A"), window.nudged(0, -3)
    return window.count("S") == 1 or 1

def rebuilt(window, slot):
    cells = [window.nudged(at, 1) if "W" in reel else reel for at, reel in enumerate(window.cells)]
    again = show(slot, [["X" if s == "C" else s for s in reel] for reel in cells], lines=1, paid=window.win > 2)
    memory.last = (cells[0], again.win)
    return f"{again.count('X')} wilds"

def huge(window, slot):
    pay(window.win * 10**17 + window.count("S"))

def kept(window, slot):
    return window if window.count("S") == 1 else None

def endless(window, slot):
    while window.win:
        window = window.tumble()

def faulty(window, slot):
    return 1 / (window.count("B") - 5)

def telling(window, slot):
    return window.cells

def hand(cards, bonus):
    pay(sum(cards) * bonus + (10**30 if cards.count(3) == 2 else 0), cards.count(1))
    return max(cards + (0,)), len(cards)

def faulty_hand(cards, bonus):
    return cards[max(cards)]
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    slot = {"reels": [list("ABCWXS")], "groups": {"AB": ["A", "B"], "CW": ["C", "W"]}}
    game = {"format": 1, "slots": {"main": slot}, "memory": {"steps": 2, "last": None}, "rules": RULES}
    path = tmp_path_factory.mktemp("scan") / "game.yaml"
    path.write_text(json.dumps(game | {"plays": {"pull": {"stake": 5}}}))
    model = load_model(str(path), None, {})
    return play_program(model, model.plays["pull"])


def window_job(program, name, slot, lines=1, times=1, label=None, paid=True):
    terms = Terms(slot, lines, times, label, paid, program.bet)
    return Job(program, program.functions[name], (slot,), program.memory, Windows.of(terms))


def light_slot(random, **options):
    """One whose weights machine code can hold."""
    while (slot := random_slot(random, clusters=random.random() < 0.25, **options)).cycle >= scanner.MOST_WEIGHT:
        pass
    return slot


def plain_slot(strip, reels, **pays):
    slot = light_slot(Random(0))
    reel = replace(slot.reels[0], strip=tuple(strip), heights=((2, 1),), weights=None)
    return type(slot)("main", slot.where, (reel,) * reels, slot.symbols, ((0,) * reels,), groups=slot.groups, **pays)


def assert_same(job):
    assert scanner.compiled(job, Budget(1000), 10**6) == interpreted(job, Budget(1000), 10**6)


@pytest.mark.parametrize(
    ("name", "count"), [("cascade", 20), ("counts", 12), ("rebuilt", 10), ("huge", 4), ("kept", 4)]
)
def test_compiled_windows_match_interpreted(program, monkeypatch, name, count):
    @examples(count)
    @given(integers(0, 10**9))
    def check(seed):
        random = Random(seed)
        slot = light_slot(random, most_windows=250)
        terms = (random.randint(0, len(slot.lines)), random.choice((1, 1, 3, Fraction(1, 2), 0)))
        job = window_job(program, name, slot, *terms, random.choice((None, "base")), random.random() < 0.8)
        monkeypatch.setattr(window_walk, "_ENOUGH_SETTINGS", random.choice((0, 0, 2, 200)))
        monkeypatch.setattr(scanner, "_WORTH_THREADS", random.choice((0, 1)))
        if name in ("cascade", "counts", "rebuilt"):
            monkeypatch.setattr(worker.Worker, "interpret", lambda _: pytest.fail("machine code bailed out"))
        assert_same(replace(job, itemised=random.random() < 0.3))

    check()


@pytest.mark.parametrize("stacks", ["once", "each", "adds"])
def test_two_multiplying_wilds_in_ways(program, stacks):
    wilds = {"W": Wild(frozenset("AB"), 2, stacks), "X": Wild(frozenset("AB"), 3)}
    assert_same(window_job(program, "counts", plain_slot("AWXB", 3, wilds=wilds, ways_pays={"A": {2: 1, 3: 5}})))


@pytest.mark.parametrize("from_deck", [False, True])
def test_compiled_hands_match_interpreted(program, monkeypatch, from_deck):
    monkeypatch.setattr(scanner, "_WORTH_THREADS", 0)
    work, values, weights = Budget(100), (1, Fraction(3, 2), 2, 3, 7), (3, 1, 2, 4, 1)
    for count in (0, 1, 2, 5, 11):
        hands = Hands(values, weights, count, from_deck)
        job = Job(program, program.functions["hand"], (count,), program.memory, hands)
        found = scanner.compiled(job, work, 1000)
        assert found == interpreted(job, work, 1000)
        assert sum(found.endings.values()) == hands.total


def test_parts_can_be_scanned_apart_and_joined(program, monkeypatch):
    monkeypatch.setattr(accumulators, "_ENTRY_WORDS", 100)  # The table of sums fills up again and again.
    job = window_job(program, "cascade", plain_slot("AABSCAW", 3, line_pays={"A": {2: 1, 3: 5}}))
    monkeypatch.setattr(scanner, "_WORTH_THREADS", 0)
    calls = []

    def call(function, parcel, *args, wanted):
        calls.append(args)
        return parcel.read(carry_out(release(), parcel.data, parcel.write((function, args))))

    found = scanner.compiled(job, Budget(100, cluster=SimpleNamespace(lanes=2, call=call)), 1000)
    assert (found, len(calls) > 1) == (interpreted(job, Budget(100), 1000), True)


@pytest.mark.parametrize("worth_compiling", [0, 1000])
def test_errors_name_the_subject(program, monkeypatch, worth_compiling):
    monkeypatch.setattr(scans, "_WORTH_COMPILING", worth_compiling)
    with pytest.raises(GameError, match=r"zero.*from the window [ABC] [ABC] \| . . \| . ., whose top row is at stops"):
        scan(window_job(program, "faulty", plain_slot("BBAC", 3)), Budget(100), 1000)
    with pytest.raises(GameError, match="this cascade never stops"):
        scan(window_job(program, "endless", plain_slot("AAAA", 3, line_pays={"A": {3: 5}})), Budget(100), 1000)
    hands = Hands((0, 1, 2, 3, 4, 5), (1,) * 6, 5, False)
    with pytest.raises(GameError, match=r"with the hand \(.*5\)"):
        scan(Job(program, program.functions["faulty_hand"], (0,), program.memory, hands), Budget(100), 1000)


@pytest.mark.parametrize("worth_compiling", [0, 1e9])
def test_limits_are_kept(program, monkeypatch, worth_compiling):
    monkeypatch.setattr(scans, "_WORTH_COMPILING", worth_compiling)
    with pytest.raises(OutOfReach, match="more than 100 different outcomes"):
        scan(window_job(program, "telling", plain_slot("ABCWXS", 3)), Budget(100), 100)
    work = Budget(10)
    with pytest.raises(OutOfReach, match="budget"):
        scan(window_job(program, "cascade", plain_slot("ABCWXS" * 30, 6, cluster_pays={"A": {3: 1}})), work, 1000)
    assert work.spent < 1


def test_equal_columns_are_merged_only_where_nothing_tumbles(program):
    slot = plain_slot("ABABAC", 2, line_pays={"A": {2: 1}})
    still = replace(program, entry="telling")
    for job in (window_job(still, "telling", slot), window_job(program, "cascade", slot)):
        assert scan(job, Budget(10), 1000) == interpreted(job, Budget(10), 1000)
    assert window_job(still, "telling", slot).subjects.as_read_by(()).size == 16

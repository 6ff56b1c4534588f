"""Every figure of a spin, by every method, against a brute force over all windows."""

from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis.strategies import integers
from reels.small_slots import (
    answers,
    examples,
    modern_queries,
    modern_slot,
    random_layer,
    random_queries,
    random_slot,
    windows,
)

from parsheet.exact.enumeration.clusters import spin_of
from parsheet.exact.reels import path_sums, second_moment, sweep
from parsheet.exact.reels.spin import Spin
from parsheet.runtime.budget import Budget


def check(seed, modern=False, **options):
    random = Random(seed)
    slot = modern_slot(random) if modern else random_slot(random, **options)
    held = random_layer(random, slot) if modern and random.random() < 0.5 else None
    lines = random.choice((len(slot.lines), random.randint(0, len(slot.lines))))
    bet = random.choice((1, 5, 20, Fraction(3, 2), 0))
    queries = (modern_queries if modern else random_queries)(random, slot)
    spin = spin_of(slot, lines, bet, queries, Budget(100), held=held)
    assert modern or spin.total == slot.cycle
    wins, amounts, numbers = defaultdict(Counter), Counter(), Counter()
    for window, weight in windows(slot, lines, bet, held):
        key, weight = answers(window, queries), weight * Fraction(spin.total, slot.cycle)
        wins[key][window.win] += weight
        for win in window.wins:
            amounts[key, win.kind] += weight * win.amount
            numbers[key, win.kind] += weight * (win.amount > 0)
    assert spin.weights == {key: each.total() for key, each in wins.items()}
    assert {kind for _, kind in amounts} <= set(spin.kinds)
    for kind in spin.kinds:
        assert spin.pays(kind) == {key: (amounts[key, kind], numbers[key, kind]) for key in wins}
    assert spin.squares() == {key: sum(n * win**2 for win, n in each.items()) for key, each in wins.items()}
    assert spin.quiet() == {key: each[0] for key, each in wins.items()}
    assert spin.most() == {key: max(each) for key, each in wins.items()}
    assert spin.wins() == wins


@examples(120)
@given(integers(0, 10**9))
def test_a_spin_matches_brute_force(seed):
    check(seed)


@examples(80)
@given(integers(0, 10**9))
def test_so_does_the_joint_sweep_in_tiny_chunks(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(second_moment.SecondMoment, "cost", float("inf"))
        patch.setattr(sweep, "_CHUNK", 16)
        patch.setattr(path_sums, "_CHUNK", 8)
        check(seed + 1)


@examples(60)
@given(integers(0, 10**9))
def test_so_do_the_methods_for_slots_too_large_to_sweep(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Spin, "_swept_within", lambda *_: False)
        check(seed + 2)


@examples(40)
@given(integers(0, 10**9))
def test_so_do_slots_that_pay_clusters(seed):
    check(seed + 3, clusters=True)


@examples(70)
@given(integers(0, 10**9))
def test_so_do_cells_values_held_layers_and_every_option_of_a_wild(seed):
    check(seed + 4, modern=True)

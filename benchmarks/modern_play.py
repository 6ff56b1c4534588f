"""Simulating modern slots.

Each game of `acceptance/modern` is played by `simulate` and by a plain numba loop written for it (`modern_loops.py`),
both once compiled, on one core. "In C" is the rate that the game's folder gives for a separate simulator, from another
run on a like machine.
"""

from collections.abc import Callable
from typing import Any

import modern_loops as loops
import numpy as np
import yaml
from measure import CASES, Row, cpu, speed
from numba import njit
from play_loops import fresh_state

from parsheet.analysis.simulation import Simulator
from parsheet.gamefile.loader import load_model
from parsheet.model.game import Model
from parsheet.model.slot import pay_for
from parsheet.runtime.options import Options

MODERN = CASES.parent / "acceptance" / "modern"
REPEATS = 3
"""Each time is the least of so many."""


def _terms(game: str, model: Model) -> tuple[Any, ...]:
    """The round of a game, and the tables that it takes."""
    main, bet = model.slots["main"], model.plays["pull"].bet
    number, cells = main.symbols.index, range(sum(main.shape) + 1)
    lines, grid = np.array(main.lines), (len(main.reels), main.shape[0])

    def reels(name: str) -> tuple[Any, Any]:
        given = model.slots[name].reels
        strips = np.array([list(map(number, reel.shows(0, 140))) for reel in given])
        return strips, np.array([len(reel.strip) for reel in given])

    def pays(table: Any) -> Any:
        return np.array([[pay_for(table.get(symbol, {}), size) for size in cells] for symbol in main.symbols])

    def scatters(symbol: str) -> Any:
        return pays(main.scatter_pays)[number(symbol)] * bet

    def spread(name: str) -> Any:
        return np.array([value for value, weight in model.chances[name].outcomes for _ in range(weight)])

    def table(name: str) -> Any:
        found = model.tables[name]
        return np.array(found if isinstance(found, tuple) else [found.get(each, 0) for each in cells])

    def room(*shape: int) -> Any:
        return np.zeros(shape, np.int64)

    if game == "hold-and-win":
        chances = [dict(each.chance.outcomes) for each in model.slots["respin"].reels]
        odds = np.array([(each["Coin"], sum(each.values())) for each in chances])
        coins = number("Coin"), spread("coin_value"), spread("respin_value"), odds, model.params["grand"]
        return loops.hold_and_win, reels("main"), lines, pays(main.line_pays), number("Wild"), *coins
    both = reels("main"), reels("free")
    if game == "growing-multiplier":
        ways = room(5, len(main.symbols)), pays(main.ways_pays), number("Wild")
        return loops.growing, *both, *ways, number("Comet"), scatters("Comet"), table("awards")
    if game == "orbs":
        counting = room(len(main.symbols)), room(*grid), pays(main.count_pays)
        return loops.orbs, *both, *counting, number("Orb"), number("Temple"), spread("orb_value")
    if game == "cluster-spots":
        flood = room(*grid), room(*grid), room(*grid), room(49, 2), pays(main.cluster_pays)
        return loops.spots, *both, *flood, table("spot"), number("Star"), table("awards")
    lined = *both, lines, pays(main.line_pays)
    if game == "collector":
        symbols = map(number, ("Angler", "Fish", "Boat"))
        return loops.collector, *lined, *symbols, spread("fish_value"), table("awards"), table("multipliers")
    if game == "sticky-multipliers":
        draws = spread("wild_times"), spread("barrel")
        return loops.sticky, *lined, number("Wild"), number("Moon"), scatters("Moon"), *draws
    return loops.walking, *lined, number("Wild"), number("Key"), scatters("Key")


def baseline(game: str, model: Model) -> Callable[[int], tuple[float, float, int]]:
    """A compiled loop. It gives the sum of some rounds' pays, that of the squares, and how many were capped."""
    one_round, *terms = _terms(game, model)
    cap, shape = model.plays["pull"].cap or 2**62, model.slots["main"].shape

    @njit
    def loop(state, rounds, window, stops, values, tables):  # type: ignore[no-untyped-def]
        total, squares, capped = 0.0, 0.0, 0
        for _ in range(rounds):
            win = min(one_round(state, window, stops, values, *tables), cap)
            total, squares, capped = total + win, squares + float(win) * win, capped + (win == cap)
        return total, squares, capped

    def play(rounds: int) -> tuple[float, float, int]:
        window, values = np.zeros((2, len(shape), shape[0]), np.int64)
        return loop(fresh_state(), rounds, window, np.zeros(len(shape), np.int64), values, tuple(terms))

    play(1)
    return play


def _row(game: str, in_c: float) -> Row:
    model, rounds = load_model(str(MODERN / f"{game}.yaml")), int(in_c // 2)
    plain, play = baseline(game, model), model.plays["pull"]

    def ours() -> Any:
        return Simulator(Options(workers=1)).play(model, play, 4 * rounds)[0].mean

    ours()
    runs = [(cpu(ours), cpu(lambda: plain(rounds))) for _ in range(REPEATS)]
    (_, mean), (_, (total, squares, _)) = runs[0]
    assert abs(total / rounds - mean.value) < 5 * (squares / rounds**2 + mean.stderr**2) ** 0.5, game
    mine, theirs = 4 * rounds / min(each[0][0] for each in runs), rounds / min(each[1][0] for each in runs)
    measured = f"{mine / 1e6:.1f} million against {theirs / 1e6:.1f} ({in_c / 1e6:g} in C): {speed(mine / theirs)}"
    return Row(f"Rounds a second of `{game}`", measured, "as many", mine >= theirs)


def run() -> list[Row]:
    rates = yaml.safe_load((MODERN / "simulated.yaml").read_text())
    return [_row(each["file"].removesuffix(".yaml"), each["c_rounds_per_second"]) for each in rates]

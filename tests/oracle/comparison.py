"""Holds a result of parsheet's against the oracle's figures. A figure that the oracle does not have is wrong."""

from dataclasses import is_dataclass
from fractions import Fraction
from itertools import pairwise
from math import exp, inf, lgamma, log

from oracle.figures import BANDS
from oracle.truth import Between, Root

from parsheet import Figure
from parsheet.exact.statespace import refinement

_GLANCE = refinement.GLANCE

_LISTS = ("distribution", "length")
_KEYED = ("labels", "marks", *_LISTS)
_OPTIONAL = ("bands", "states", "mean_staked", "long_run_variance", "max_win")
_CHANCES = ("hit_rate", "win_rate", "push_rate", "loss_rate", "disguised_loss_rate", "chance", "probability")
_CLAIMS = ("exact", "numeric")


def flattened(result, path=(), found=None):
    """Each figure in a result, by its path. The values of a strategy are left to `misplayed`."""
    found = {} if found is None else found
    if isinstance(result, Figure):
        found[path] = result
    elif hasattr(result, "tail"):
        found |= {(*path, each.win): each.probability for each in result.wins} | {(*path, "tail"): result.tail}
    elif result and path != ("strategy",) and (path[:1], path[2:]) != (("states",), ("memory",)):
        if path == ("states",):
            parts = [(repr(tuple(each.memory.values())), each) for each in result]
        elif isinstance(result, tuple):
            parts = enumerate(result)
        else:
            parts = vars(result).items() if is_dataclass(result) else result.items() if hasattr(result, "items") else ()
        for name, part in parts:
            flattened(part, (*path, name), found)
    return found


def _paired(result, wanted):
    """Each figure beside its true value, either of which may be None.

    A label, mark or win that one side leaves out is 0 there, but for the wins that a list leaves to its tail.
    """
    found = flattened(result)
    listing = getattr(result, "distribution", None) or getattr(result, "length", None)
    last = listing.wins[-1].win if listing and listing.wins else -inf
    for path in found | wanted:
        if path[0] in _LISTS and path[1] == "tail":
            left = (p for key, p in wanted.items() if key[0] == path[0] and key[1] > last)
            yield path, found[path], sum(left, 0.0 if path[0] == "length" else 0)
        elif (path[0] in _LISTS and path[1] > last) or (
            path not in wanted and path[0] not in (*_KEYED, "sd") and not wanted.is_strict
        ):
            continue
        elif path[0] == "length":
            yield path, found.get(path), wanted.get(path, 0.0)  # The oracle stops at a negligible chance.
        elif path == ("sd",):
            yield path, found[path], wanted["variance",]
        else:
            yield path, found.get(path), wanted.get(path, 0 if path[0] in _KEYED and path[-1] != "mean_given" else None)


def _shown(figure):
    if figure is None:
        return "missing"
    return f"{figure.grade} {figure.reason or (figure.value if figure.fraction is None else figure.fraction)}"


def _holds(figure, value, slack, power=1):
    """Whether an exact or numeric figure, or its square, is a value."""
    if isinstance(value, Root):
        reach = (figure.error or 0) + max(1e3 * slack, 1e-7) * max(1, abs(figure.value))
        return value.of(figure.value + reach) >= -1e-12 and (
            abs(figure.value) <= reach or value.of(figure.value - reach) <= 1e-12
        )
    if isinstance(value, Between):
        return figure.grade == "exact" and value.low <= figure.fraction <= value.high
    if figure.grade == "exact" and not slack and not isinstance(value, float):
        return (figure.fraction if power == 1 else figure.fraction**power) == value
    if slack or isinstance(value, float):
        near, error, allowed = figure.value, figure.error or 0, max(slack, 1e-11) * max(1, abs(value))
    else:
        near, error, allowed = Fraction(figure.value), Fraction(figure.error), 0
    low = near - error if power == 1 else max(0, near - error) ** power
    return low - allowed <= value <= (near + error) ** power + allowed


def untrue(result, wanted):
    """The figures that claim what is not so: exact and not equal, numeric and past their bound, or left out."""
    wrong = {}
    for path, figure, value in _paired(result, wanted):
        slack = wanted.slack
        if slack and path[-1] in ("mean_given", "rounds_per_hit", "mean_award", "break_even") and value is not None:
            slack /= wanted["marks", path[1] if path[0] == "marks" else f"jackpot {path[1]}", "chance"]
        if figure is None and path == ("max_win",):
            right = value.high == inf
        elif figure is None and path[0] in _KEYED:
            # A result that could not follow every path may not name every label, mark and win.
            whole = getattr(result, path[0]).tail if path[0] in _LISTS else result.mean_draws
            right = abs(value) <= slack or whole.grade not in _CLAIMS
        elif figure and figure.grade in _CLAIMS:
            is_unseen = slack and path[-1] == "mean_given" and value is None  # Its chance is held to be next to 0.
            right = is_unseen or (value is not None and _holds(figure, value, slack, 1 + (path == ("sd",))))
        else:
            right = True
        if not right:
            wrong[path] = f"{_shown(figure)}, not {value}"
    edges = [*((result.stake or 1) * each for each in BANDS), None] if getattr(result, "bands", None) else None
    if edges and [band.up_to for band in result.bands] != edges:
        wrong["bands",] = "other edges"
    return wrong | misplayed(result, wanted)


def inexact(result, wanted, numeric=()):
    """The figures that are not exactly right. Those named in `numeric` need only be right within their bounds."""
    wrong = untrue(result, wanted)
    for path, figure, value in _paired(result, wanted):
        if figure is None:
            right = path[0] in (*_KEYED, *_OPTIONAL)
        elif figure.grade == "numeric":
            right = figure.error < 1e-8 and (path[0] in (*numeric, "bands", "sd") or path[-1] == "break_even")
        else:
            right = figure.grade == "exact" or value is None or path[-1] == "break_even"
        if not right:
            wrong[path] = f"{_shown(figure)}, not {value}"
    return wrong


def lists_all():
    """The methods for large games, which a test may force on small ones, list only what best play comes to."""
    return refinement.GLANCE == _GLANCE


def misplayed(result, wanted):
    """The decisions that either side has and the other has not, with the same best option and the same values."""
    if result.strategy is None:
        return {}

    def alike(found, true):
        if (found.line, found.options, found.best) != (true.line, true.options, true.best):
            return False
        for name, value in found.knowing.items():
            known = true.knowing.get(name, true.knowing.get(f"memory.{name}", value))
            if isinstance(known, int | str | Fraction) and isinstance(value, int | str | Fraction) and known != value:
                return False
        pairs = [each for each in zip(found.values, true.values, strict=True) if each[0].grade in _CLAIMS]
        if not wanted.has_values:
            return True
        if not wanted.has_offset:
            return all(_holds(figure, value, wanted.slack) for figure, value in pairs)
        # Options that lead to long runs with different means differ by no finite amount.
        gaps = [(a.value - b.value, x - y, (a.error or 0) + (b.error or 0)) for (a, x), (b, y) in pairwise(pairs)]
        return all(abs(gap - true) <= 1e-7 + error or abs(true) > 1e9 for gap, true, error in gaps)

    decisions = list(result.strategy)
    matches = [(at, true) for at, each in enumerate(decisions) for true in wanted.decisions if alike(each, true)]
    found, matched = {at for at, _ in matches}, {id(true) for _, true in matches}
    strays = [each for at, each in enumerate(decisions) if at not in found and not wanted.is_cut]
    missed = [true for true in wanted.decisions if id(true) not in matched and true.is_likely and lists_all()]
    return {("strategy",): f"{strays[:1]}, not {missed[:1]}"} if strays or missed else {}


def implausible(result, wanted, rounds):
    """The simulated figures that sound play would give less than once in about a billion runs.

    Where rounds are independent, a chance is judged by its binomial law. Any other figure is judged by its interval.
    """
    wrong = astray(result, wanted, rounds) if rounds >= 1000 else {}
    for path, figure, value in _paired(result, wanted):
        seen = 0 if figure is None or figure.value is None else figure.value
        if figure is None and path[0] not in _KEYED:
            continue
        if wanted.is_independent and (path[-1] in _CHANCES or path[0] in ("wins", *_LISTS)):
            right = _binomial(round(seen * rounds), rounds, value) > 1e-11
        else:
            right = path[0] != "distribution" or path[1] == "tail" or not seen or path[1] in wanted.totals
        if not right:
            wrong[path] = f"{_shown(figure)}, not {float(value)}"
    return wrong


def astray(result, wanted, rounds):
    """The simulated figures that are further out than three times their intervals reach, and rare results explain."""
    wrong = {}
    largest = max((abs(path[1]) for path, p in wanted.items() if path[0] in _LISTS and p > 1e-7), default=1)
    size = 1 + largest / min(1, getattr(result, "stake", 1) or 1)
    for path, figure, value in _paired(result, wanted):
        if figure is None or figure.grade != "simulated" or isinstance(value, Root | Between):
            continue
        often = 1
        if path[-1] == "mean_given" or path[0] == "jackpots":
            often = wanted.get(("marks", path[1] if path[0] == "marks" else f"jackpot {path[1]}", "chance"), 0)
        if often * rounds < 200:
            continue
        value = abs(value) ** 0.5 if path == ("sd",) else value
        is_chance = path[-1] in _CHANCES or path[0] in ("wins", *_LISTS)
        scale = 1 if is_chance else size**2 if "variance" in path[0] or path[0] == "sd" else size
        allowed = 3 * max(figure.high - figure.value, figure.value - figure.low) + 30 * scale / (often * rounds)
        if value is None or abs(figure.value - value) > allowed:
            wrong[path] = f"{_shown(figure)} ± {allowed:.2g}, not {value and float(value)}"
    return wrong


def _binomial(hits, rounds, chance):
    chance = min(max(float(chance), 1e-15), 1 - 1e-15)
    ways = lgamma(rounds + 1) - lgamma(hits + 1) - lgamma(rounds - hits + 1)
    return exp(ways + hits * log(chance) + (rounds - hits) * log(1 - chance))


def wrong_tables(result, wanted, is_whole):
    """The entries of a slot's tables that are not the oracle's. Unless they must be whole, some may be unknown."""
    found = {path: each.fraction for path, each in flattened(result).items()}
    found |= {("symbols", name, at): n for name, row in result.symbols.items() for at, n in enumerate(row)}
    for name, row in result.line_hits.items():
        found |= {("line_hits", name, length): Fraction(hits, result.cycle) for length, hits in row.items()}
    found["cycle",] = result.cycle
    unknown = {path[0] for path, value in found.items() if value is None and not is_whole}
    # Where a wild's drawn value decides which entry pays, the hits in a cycle may be no whole numbers.
    is_whole = all((p * result.cycle).denominator == 1 for path, p in wanted.items() if path[0] == "line_hits")
    unknown |= {"line_hits"} if "line_pays" in unknown or not is_whole else set()
    return {
        path: f"{found.get(path)}, not {wanted.get(path, 0)}"
        for path in found | wanted
        if found.get(path, 0) != wanted.get(path, 0) and not (path[0] in unknown and found.get(path) is None)
    }

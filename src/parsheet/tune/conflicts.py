"""Proofs that no game at all can meet some targets together: inequalities between the figures of any distribution."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import inf, sqrt

from parsheet.gamefile.targets import written_range, written_value
from parsheet.model.game import Model, Play
from parsheet.model.targets import Target
from parsheet.rules.program import play_program

_SAFELY = 1 + 1e-9
"""So that rounding proves nothing."""


def conflicts(model: Model, targets: Sequence[Target], priced: Sequence[str]) -> list[str]:
    """Each says which targets conflict, and why. The stakes of the plays that are `priced` may yet change."""
    found = []
    for name in dict.fromkeys(each.play for each in targets):
        own = [each for each in targets if each.play == name]
        for guilty, why in _of_play(model, model.plays[name], own, name in priced):
            said = [f"the {each.name} ({written_range(each)})" for each in guilty]
            listed = f"{', '.join(said[:-1])} and {said[-1]}" if len(said) > 1 else said[0]
            found.append(f"{listed} of {name!r} cannot {'all ' * (len(said) > 2)}be met: {why}")
    return found


def _of_play(model: Model, play: Play, targets: list[Target], priced: bool) -> Iterator[tuple[list[Target], str]]:
    program = play_program(model, play)
    only = {each.kind: each for each in targets}
    rtp, hits, sd = only.get("rtp"), only.get("hit_rate"), only.get("sd")
    never_negative = not program.uses("pay")
    for events in _disjoint(targets, play):
        chance = sum(each.low or 0 for each, _ in events)
        guilty = [each for each, _ in events]
        if chance > 1:
            yield guilty, "a round is in at most one of these, and their chances add up to more than 1"
        elif hits and all(size for _, size in events) and chance > hits.ends[1] * _SAFELY:
            yield [*guilty, hits], f"those wins alone are a hit rate of {written_value('hit_rate', chance)}"
    shares = [each for each in targets if each.kind == "share" and each.low]
    if never_negative and play.cap is None and sum(each.low or 0 for each in shares) > 1:
        yield shares, "they add up to more than the whole return"
    if not rtp or not play.stake or program.uses("wager"):
        return
    least, most = max(rtp.ends[0], 0), rtp.ends[1]
    # Cantelli's inequality: a total is a distance d to one side of its mean with a chance of at most v / (v + d^2).
    if hits and sd and 0 < (chance_of_hit := hits.ends[1]) < 1:
        needed = least * sqrt((1 - chance_of_hit) / chance_of_hit)
        if needed > sd.ends[1] * _SAFELY:
            yield [rtp, hits, sd], f"with that return and hit rate, any game has an SD of at least {needed:.3g}"
    if priced:
        return
    for events in _disjoint(targets, play):
        sizes = [(float(each.low or 0), size / float(play.stake)) for each, size in events]
        guilty, paid = [each for each, _ in events], sum(chance * size for chance, size in sizes)
        needed = sqrt(sum(chance * max(0, size - most) ** 2 for chance, size in sizes))
        if never_negative and paid > most * _SAFELY:
            yield [*guilty, rtp], f"those wins alone return at least {written_value('rtp', paid)}"
        elif sd and needed > sd.ends[1] * _SAFELY:
            yield [*guilty, rtp, sd], f"those wins alone give an SD of at least {needed:.3g}"
    if play.cap is not None:
        cap = float(play.cap / play.stake)
        if least > (paid := cap * min(1, hits.ends[1] if hits else 1)) * _SAFELY:
            yield [rtp, *filter(None, [hits])], f"under the cap, the return is at most {written_value('rtp', paid)}"
        mean = min(max(cap / 2, least), most)
        if sd and never_negative and sd.ends[0] > (widest := sqrt(max(0, mean * (cap - mean)))) * _SAFELY:
            yield [rtp, sd], f"under the cap, the SD at that return is at most {widest:.3g}"


def _disjoint(targets: Sequence[Target], play: Play) -> Iterator[list[tuple[Target, float]]]:
    """Each set of up to four bands, the cap being one, that share no total; each with its least total in coins."""
    events = [(each, float(play.cap or 0), inf) for each in targets if each.kind == "cap" and each.low]
    for each in (each for each in targets if each.kind == "band" and each.low):
        low, high = each.edges
        events.append((each, float(low * play.bet), inf if high is None else float(high * play.bet)))
    events.sort(key=lambda event: event[1])
    for count in range(1, 5):
        for chosen in combinations(events, count):
            if all(one[2] <= other[1] for one, other in pairwise(chosen)):
                yield [(each, least) for each, least, _ in chosen]

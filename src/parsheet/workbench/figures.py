"""A draft's figures, the cheap ones first, and its simulation as that converges."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from parsheet.errors import GameError, OutOfReach
from parsheet.model.game import Play
from parsheet.report.document import Chart, Table
from parsheet.report.headlines import Headline, Headlines
from parsheet.report.many_rounds import horizon_parts
from parsheet.report.summary import bankroll_summary, summary
from parsheet.results import Figure, PlayResult, RaceResult, Result, Unreached
from parsheet.runtime.progress import Progress
from parsheet.workbench.brief import verdicts
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.report_messages import headline_message, headline_messages, part_message

_QUICK_SECONDS = 1.0
"""After a stage that took longer, those that are not needed are skipped, since each repeats the work before it."""
_BUDGETS, _LONGER = (5, 25, 120), 3
"""A stage is skipped unless its budget is so many times what the exact return took."""
_GLANCE = 1
"""The first budget for a slot whose return has to be simulated."""
_FIRST_ROUNDS = 100


def _only(result: Result) -> PlayResult | RaceResult:
    return next(iter(result.plays.values()), None) or next(iter(result.races.values()))


def _chief(result: Result) -> tuple[Headline, Figure]:
    only, heads = _only(result), Headlines()
    if isinstance(only, RaceResult):
        heads.add("", "Player 1 wins", figure := only.wins[0], "percent")
    elif only.rtp:
        heads.add("", "Return", figure := only.rtp, "percent")
    else:
        heads.add("", "Mean score", figure := only.mean, "decimal")
    return heads.rows[""], figure


def _shown(draft: Draft, result: Result, whole: bool, sure: dict[str, Headline] | None = None) -> Message:
    """Unless the result is `whole`, it leaves out what is unknown, which a later stage may know.

    `sure` gathers the figures that are not simulated, so that a stage with a smaller budget cannot take them away.
    """
    subject, sure = draft.subject, {} if sure is None else sure
    heads, parts = summary(_only(result), subject.bet if isinstance(subject, Play) and subject.stake else None)
    rows = {"": _chief(result)[0], **heads.rows}
    sure |= {key: row for key, row in rows.items() if row.grade in ("exact", "numeric")}
    rows |= sure
    chief = rows.pop("")
    if not whole:
        rows = {key: row for key, row in rows.items() if key in sure or (key in heads.cells and row.grade != "unknown")}
        parts = [part for part in parts if not isinstance(part, Table) or all(e.value is not None for e in part.cells)]
    return {
        "whole": whole,
        "chief": headline_message(chief),
        "headlines": headline_messages(rows),
        "parts": list(map(part_message, parts)),
        "warnings": draft.cautions(result.warnings),
    }


def _stages(draft: Draft, progress: Progress) -> Iterator[tuple[Result, bool]]:
    """Ever dearer analyses, each with whether it is whole: the exact return, and then all else on growing budgets."""
    is_play, took = isinstance(draft.subject, Play), 0.0

    def analysed(budget: float, **asked: Any) -> Result:
        nonlocal took
        began = time.process_time()
        try:
            return draft.game.analyze(play=draft.subject.name, budget=budget, progress=progress, **asked)
        finally:
            took = time.process_time() - began

    budgets = [_GLANCE, *_BUDGETS] if is_play and draft.model.slots else list(_BUDGETS)
    with suppress(OutOfReach):
        if is_play:
            yield analysed(_BUDGETS[0], detail="return", exact=True), False
            budgets = [each for each in _BUDGETS if each > _LONGER * took or each == _BUDGETS[-1]]
        if is_play and took < _QUICK_SECONDS:
            yield analysed(_BUDGETS[0], detail="moments", exact=True), False
    for budget in budgets:
        try:
            result = analysed(budget, distribution=not is_play)
        except OutOfReach:
            if budget == _BUDGETS[-1]:
                raise
            continue
        is_whole = budget == _BUDGETS[-1] or not _may_improve(_only(result))
        yield result, is_whole
        if is_whole:
            break
    if is_play and not draft.model.slots and took < _QUICK_SECONDS:
        yield analysed(_BUDGETS[-1], distribution=True), True


def _may_improve(found: PlayResult | RaceResult) -> bool:
    known = (each for each in vars(found).values() if isinstance(each, Figure))
    return bool(found.rounds) or any(isinstance(each.reason, Unreached) for each in known)


def figures(draft: Draft, progress: Progress) -> Iterator[Message]:
    yield {"outline": draft.outline()}
    subject, game = draft.subject, draft.game
    yield {"loaded": draft.disk.stamp(), "warnings": draft.cautions(draft.model.warnings)}
    sure: dict[str, Headline] = {}
    targets: dict[str, Message] = {}
    for result, is_whole in _stages(draft, progress):
        yield {"figures": _shown(draft, result, is_whole, sure)}
        known = result.plays.get(subject.name)
        if known and (is_whole or known.rounds) and not targets:
            yield {"targets": (targets := verdicts(draft, subject.name, known, progress))}
    for name in (each for each in draft.subjects if each != subject.name):
        try:
            result = game.analyze(play=name, detail="return", progress=progress)
            yield {"other": name, "chief": headline_message(_chief(result)[0])}
            if more := verdicts(draft, name, None, progress):
                yield {"targets": (targets := targets | more)}
        except GameError as error:
            yield {"other": name, "fault": draft.fault(error)}


def simulation(draft: Draft, progress: Progress) -> Iterator[Message]:
    """Ever longer runs from one seed, so that each point of the chart is what `parsheet simulate` gives."""
    most, seed = int(draft.request["rounds"]), draft.request.get("seed")
    seed = secrets.randbits(32) if seed is None else int(seed)
    rounds = min(most, _FIRST_ROUNDS)
    while True:
        began = time.monotonic()
        result = draft.game.simulate(rounds, seed=seed, play=draft.subject.name, progress=progress)
        figure = _chief(result)[1]
        point = {"rounds": rounds, "value": figure.value, "low": figure.low, "high": figure.high}
        yield {"point": point, "seed": str(seed), "figures": _shown(draft, result, True)}
        if rounds == most:
            return
        growth = 1.5 if time.monotonic() - began < 0.2 else 3
        rounds = most if rounds * growth * growth**0.5 > most else int(float(f"{rounds * growth:.2g}"))


def bankroll(draft: Draft, progress: Progress) -> Iterator[Message]:
    """The figures, and then the PAR sheet's chart of how long some bankrolls last."""
    subject, game = draft.subject, draft.game
    if not isinstance(subject, Play) or not subject.stake:
        raise GameError(f"{subject.name!r} has no stake, so there is no bankroll to lose")
    start, goal, rounds = (draft.number(key) for key in ("start", "goal", "rounds"))
    start = 100 * subject.stake if start is None else start
    found = game.bankroll(
        start, goal=goal, rounds=None if rounds is None else int(rounds), play=subject.name, progress=progress
    )
    heads, parts = bankroll_summary(found)
    told = {"headlines": headline_messages(heads.rows), "warnings": draft.cautions(found.warnings)}
    yield told | {"parts": list(map(part_message, parts))}
    with suppress(OutOfReach):
        play = game.analyze(play=subject.name, distribution=True, progress=progress).plays[subject.name]
        charts = [e for e in horizon_parts(play, summary(play)[0], 90) if isinstance(e, Chart) and e.kind == "lines"]
        yield told | {"parts": [part_message(each) for each in (*parts, *charts)]}

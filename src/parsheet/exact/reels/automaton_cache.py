"""Keeps small automata from one analysis to the next, since a change to the strips seldom changes them.

Each is booked at the same cost whether it is built or found, so a game's grades do not depend on earlier runs.
"""

from collections.abc import Callable, Hashable
from dataclasses import fields
from functools import lru_cache

from parsheet.exact.reels.automata import Automaton
from parsheet.model.slot import Slot
from parsheet.runtime.budget import Task

_MOST_KEPT, _MOST_SECONDS = 256, 0.1
_UNREAD = ("name", "where", "reels", "top", "lines", "spaced", "reveals", "values", "valued", "all_groups")
"""An automaton knows the reels only by its alphabets."""

kept: dict[Hashable, tuple[Automaton, float]] = {}


@lru_cache(16)
def pay_rules(slot: Slot) -> str:
    """All of a slot that an automaton may depend on."""
    return repr([getattr(slot, each.name) for each in fields(slot) if each.name not in _UNREAD])


def cached(key: Hashable, task: Task, build: Callable[[Task], Automaton]) -> Automaton:
    found = kept.get(key)
    if found is None:
        work = task.work.part(task.work.seconds)
        try:
            found = build(task._replace(work=work)), work.spent
        finally:
            task.work.book(0 if found else min(work.spent, task.work.left))
        if work.spent < _MOST_SECONDS:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            kept[key] = found
    task.spend(found[1])
    return found[0]

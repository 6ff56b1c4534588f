"""The one data-flow solver: the least facts that satisfy some rules, by a worklist (Kildall, 1973).

A fact belongs to a key, such as a register or a place in the code, and only ever rises, by `join`. A rule reads some
facts and adds to others. It is run again whenever one that it read has risen, so the work ends if no fact can rise
for ever.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Fact = TypeVar("Fact")
Item = TypeVar("Item")


class Facts(Generic[Key, Fact]):
    def __init__(self, bottom: Fact, join: Callable[[Fact, Fact], Fact]) -> None:
        """`bottom` is the fact of a key of which nothing is known. `join` is never given it."""
        self._bottom, self._join = bottom, join
        self.known: dict[Key, Fact] = {}
        self._readers: dict[Key, set[int]] = {}
        self._pending: deque[int] = deque()
        self._waiting: set[int] = set()
        self._running: int | None = None

    def __getitem__(self, key: Key) -> Fact:
        if self._running is not None:
            self._readers.setdefault(key, set()).add(self._running)
        return self.known.get(key, self._bottom)

    def add(self, key: Key, fact: Fact) -> None:
        if fact == self._bottom:
            return
        if key in self.known and (fact := self._join(self.known[key], fact)) == self.known[key]:
            return
        self.known[key] = fact
        woken = self._readers.pop(key, set()) - self._waiting
        self._pending += sorted(woken)
        self._waiting |= woken

    def solve(self, items: Iterable[Item], rule: Callable[[Item], Any]) -> None:
        """Run a rule on each item, first in the order given, until no fact rises."""
        listed = list(items)
        self._pending, self._waiting = deque(range(len(listed))), set(range(len(listed)))
        while self._pending:
            self._running = self._pending.popleft()
            self._waiting.remove(self._running)
            rule(listed[self._running])
        self._running, self._readers = None, {}


def closure(starts: Iterable[Key], onward: Callable[[Key], Iterable[Key]]) -> set[Key]:
    """All that can be reached from some keys: the case in which a fact is only yes or no."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        for each in onward(pending.pop()):
            if each not in seen:
                seen.add(each)
                pending.append(each)
    return seen

"""Strongly connected components, by Tarjan's algorithm without recursion."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_DONE = 2**62


def components(nodes: Iterable[T], needs: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Each component comes after all those that it needs."""
    low: dict[T, int] = {}
    waiting: list[T] = []
    for root in nodes:
        if root in low:
            continue
        low[root] = 0
        waiting.append(root)
        path = [(root, iter(needs(root)), 0)]
        while path:
            node, others, place = path[-1]
            for other in others:
                if other not in low:
                    low[other] = len(waiting)
                    path.append((other, iter(needs(other)), len(waiting)))
                    waiting.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] == place:
                    found = waiting[place:]
                    del waiting[place:]
                    for each in found:
                        low[each] = _DONE
                    yield found
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]

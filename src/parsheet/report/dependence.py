"""To go, once contents.py calls many_rounds."""

from typing import Any

from parsheet.report import many_rounds


def dependence(model: Any, play: Any, asked: Any, strategy: str | None, seed: int | None) -> Any:
    return many_rounds.dependence(model, play, asked[0], asked[1], strategy, seed)

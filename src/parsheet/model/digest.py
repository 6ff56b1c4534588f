"""A digest of all that decides how a game plays, which stays the same from release to release.

It leaves out where things are written, the words for readers, fields that follow from others, and any field that has
its default: so a field that a later release adds does not change the digest of a game that makes no use of it.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from parsheet.model.game import Model

_FOR_READERS = ("name", "source", "notes", "variant", "variants", "expect", "targets", "tuned", "inferred", "warnings")


def digest(model: Model) -> str:
    return hashlib.sha256(ascii(_spelled(model)).encode()).hexdigest()


def _spelled(item: Any) -> Any:
    if is_dataclass(item):
        ignored = ("where", *(_FOR_READERS if isinstance(item, Model) else ()))
        given = ((each, getattr(item, each.name)) for each in fields(item) if each.compare and each.name not in ignored)
        return sorted((each.name, _spelled(value)) for each, value in given if value != each.default and value != {})
    if isinstance(item, Mapping):
        return {"map": _spelled(tuple(item.items()))}
    if isinstance(item, frozenset):
        return sorted(map(_spelled, item), key=ascii)
    if isinstance(item, tuple | list):
        return [_spelled(each) for each in item]
    if isinstance(item, int | Fraction) and not isinstance(item, bool):
        return (f"{item.numerator:x}", f"{item.denominator:x}")
    return item

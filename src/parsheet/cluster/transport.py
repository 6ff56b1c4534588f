"""Carries a game to a worker, and values between the two copies of it.

Slots, chances and decks are compared by identity. So a message that holds one, as a memory or a scan's ending may,
names its place in the parcel, and each side reads that as its own copy.
"""

import hashlib
import io
import pickle
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from parsheet.errors import ClusterError, GameError
from parsheet.model.slot import Slot
from parsheet.model.sources import Chance, Deck, Dice


class _Packer(pickle.Pickler):
    def __init__(self, name: Callable[[Any], int | None]) -> None:
        self.file, self.name = io.BytesIO(), name
        super().__init__(self.file, pickle.HIGHEST_PROTOCOL)

    def persistent_id(self, item: Any) -> int | None:
        return self.name(item) if isinstance(item, Slot | Chance | Deck | Dice) else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, message: bytes, shared: list[Any]) -> None:
        super().__init__(io.BytesIO(message))
        self.shared = shared

    def persistent_load(self, place: int) -> Any:
        return self.shared[place]


class Parcel:
    def __init__(self, contents: Any, shared: list[Any], data: bytes) -> None:
        self.contents, self.shared, self.data = contents, shared, data
        self._places = {id(each): at for at, each in enumerate(shared)}

    @classmethod
    def of(cls, contents: Any) -> "Parcel":
        shared: list[Any] = []
        _Packer(shared.append).dump(contents)
        shared = list({id(each): each for each in shared}.values())
        return cls(contents, shared, pickle.dumps((contents, shared), pickle.HIGHEST_PROTOCOL))

    def write(self, value: Any) -> bytes:
        packer = _Packer(lambda item: self._places.get(id(item)))
        packer.dump(value)
        return packer.file.getvalue()

    def read(self, message: bytes) -> Any:
        return _Unpacker(message, self.shared).load()


@lru_cache(maxsize=4)
def _opened(data: bytes) -> Parcel:
    contents, shared = pickle.loads(data)
    return Parcel(contents, shared, data)


@cache
def release() -> str:
    """The version, and a digest of the source, which tells apart two checkouts of one version."""
    from importlib.metadata import version

    digest, package = hashlib.sha256(), Path(__file__).parent.parent
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('parsheet')} ({digest.hexdigest()[:8]})"


def mismatch(worker: str, theirs: str, ours: str) -> GameError:
    return ClusterError(f"{worker} has parsheet {theirs}, and this is {ours}; install the same on every machine")


def carry_out(sender: str, data: bytes, message: bytes) -> bytes:
    """What a worker runs: a function of a parcel's contents and some arguments. An error of the game is an answer."""
    try:
        if sender != release():
            raise mismatch("a worker", release(), sender)
        parcel = _opened(data)
        function, args = parcel.read(message)
        return parcel.write(function(parcel.contents, *args))
    except GameError as error:
        return pickle.dumps(error)

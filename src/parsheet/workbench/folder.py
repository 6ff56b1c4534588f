"""The folder that the workbench is kept to: finding, reading and saving its game files."""

import hashlib
import io
import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from parsheet.errors import GameError, cause_of
from parsheet.gamefile.loader import BUILT_INS, built_in_names
from parsheet.runtime.disk import Disk
from parsheet.runtime.files import MAX_BYTES, decode, save

SUFFIXES = (".yaml", ".yml", ".json")
_DEEPEST, _MOST_FOLDERS = 3, 2_000
_SKIPPED = ("node_modules", "site-packages", "__pycache__")


class Outside(GameError):
    """A path leads out of the folder."""


class Changed(GameError):
    """A file is not as it was when it was read, and so is not replaced."""


def stamp_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _within(path: Path, *roots: Path) -> Path:
    """Where a path leads, links followed."""
    try:
        real = Path(os.path.realpath(path))
    except ValueError:
        raise GameError(f"{str(path)!r} cannot be a file's name") from None
    if not any(real.is_relative_to(root) for root in roots):
        raise Outside("this path leads outside the folder that the workbench was started in")
    if os.path.exists(real) and not os.path.isfile(real) and not os.path.isdir(real):
        raise GameError(f"{path.name} is not an ordinary file")
    return real


class Confined(Disk):
    """Shows only a folder and the built-in games, with `unsaved` contents in place of some files."""

    def __init__(self, root: Path, unsaved: Mapping[Path, bytes]) -> None:
        self.roots = (root, BUILT_INS.resolve())
        self.unsaved = {_within(path, *self.roots): data for path, data in unsaved.items()}
        self.opened: set[Path] = set()

    def exists(self, path: Path) -> bool:
        real = _within(path, *self.roots)
        return real in self.unsaved or real.exists()

    def open(self, path: Path) -> BinaryIO:
        if (real := _within(path, *self.roots)) in self.unsaved:
            return io.BytesIO(self.unsaved[real])
        self.opened.add(real)
        return real.open("rb")

    def stamp(self) -> str:
        """Changes when a file that was opened does."""
        states = [(path, path.stat()) for path in sorted(self.opened) if os.path.isfile(path)]
        return stamp_of(repr([(path, state.st_mtime_ns, state.st_size) for path, state in states]).encode())


class Folder:
    """A game is named by its path from the root, which ends in one of `SUFFIXES`, or is a built-in."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._saving = threading.Lock()

    def path(self, game: str) -> Path:
        if game in built_in_names():
            return BUILT_INS / f"{game}.yaml"
        if Path(game).is_absolute():
            raise Outside("give a file's path from the folder that the workbench was started in")
        if _within(self.root / game, self.root).suffix.lower() not in SUFFIXES:
            raise GameError(f"{game!r} is no built-in game, and a game file's name ends in .yaml")
        return self.root / game

    def candidates(self) -> list[str]:
        """The YAML files in the folder and a few levels below, nearest first."""
        found, waiting = [], [Path()]
        for at, folder in enumerate(waiting):
            try:
                entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
            except OSError:
                continue
            for entry in (each for each in entries if not each.name.startswith(".") and each.name not in _SKIPPED):
                if not entry.is_dir(follow_symlinks=False):
                    found += [(folder / entry.name).as_posix()] * entry.name.lower().endswith(SUFFIXES[:2])
                elif len(folder.parts) < _DEEPEST:
                    waiting.append(folder / entry.name)
            if at >= _MOST_FOLDERS:
                break
        return found

    def _bytes(self, game: str) -> bytes | None:
        try:
            with self.path(game).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise GameError(f"cannot read {game}: {cause_of(error)}") from None
        if len(data) > MAX_BYTES:
            raise GameError(f"{game} is larger than the limit of {MAX_BYTES:,} bytes")
        return data

    def read(self, game: str) -> tuple[str, str] | None:
        """A game's text, with plain line ends, and the stamp that `write` asks for. None if there is no such file."""
        if (data := self._bytes(game)) is None:
            return None
        return decode(data, game).replace("\r\n", "\n").replace("\r", "\n"), stamp_of(data)

    def write(self, game: str, text: str, stamp: str | None, copy_of: str | None = None) -> str:
        """Replace the file that had this stamp, or with None make a new one, and give its new stamp.

        A copy of a built-in game is given copies of the files that it names.
        """
        if game in built_in_names():
            raise GameError("a built-in game cannot be changed; save a copy, with a name that ends in .yaml")
        with self._saving:
            path, before = self.path(game), self._bytes(game)
            if before is not None and stamp != stamp_of(before):
                raise Changed(f"{game} has changed on disk since it was opened" if stamp else f"{game} exists already")
            data = (text.replace("\n", "\r\n") if before and b"\r\n" in before else text).encode(errors="replace")
            for beside, content in self._companions(copy_of, text, path.parent).items():
                save(beside, content)
            save(path, data)
        return stamp_of(data)

    def _companions(self, game: str | None, text: str, folder: Path) -> dict[Path, bytes]:
        named = [each for each in BUILT_INS.iterdir() if each.name in text] if game in built_in_names() else []
        copies = {_within(folder / each.name, self.root): each.read_bytes() for each in named}
        for path, content in copies.items():
            if path.is_dir() or (path.exists() and path.read_bytes() != content):
                raise Changed(f"the game needs its own {path.name}, and the folder has another file of that name")
        return {path: content for path, content in copies.items() if not path.exists()}

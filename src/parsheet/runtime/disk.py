"""The one way by which a game's files are found and opened, so that a process can be kept to a folder."""

from pathlib import Path
from typing import BinaryIO


class Disk:
    """Either method may raise `GameError` to refuse a path."""

    def exists(self, path: Path) -> bool:
        return path.exists()

    def open(self, path: Path) -> BinaryIO:
        return path.open("rb")


current = Disk()
"""For the whole process. The workbench's workers put their own here."""

"""Hands a game's text to parsheet."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import parsheet

_folder = cache(TemporaryDirectory)


def loaded(text, load=parsheet.load):
    path = Path(_folder().name, "game.yaml")
    path.unlink(missing_ok=True)  # A new file is written sooner than an old one is replaced.
    path.write_text(text, encoding="utf-8")
    return load(str(path))

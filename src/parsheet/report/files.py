"""The files that a game is read from, and their hashes."""

import hashlib
import os
from pathlib import Path
from typing import Literal

from parsheet.errors import GameError
from parsheet.gamefile.loader import locate
from parsheet.gamefile.nodes import NOTHING, parse
from parsheet.gamefile.sheets import names_sheet, sheet_path
from parsheet.model.game import Model
from parsheet.runtime.files import decode, read_bytes


def game_files(model: Model) -> dict[Path, bytes]:
    """The game file, those that it extends and their spreadsheets."""
    path = Path(model.where.file)
    found: dict[Path, bytes] = {}
    while path not in found:
        found[path] = read_bytes(path, str(path))
        entries = parse(decode(found[path], str(path)), str(path)).entries("a game file")
        overlays = [entries, *(each.entries("") for each in entries.get("variants", NOTHING).entries("").values())]
        slots = [slot for each in overlays for slot in each.get("slots", NOTHING).entries("").values()]
        for node in (node for slot in slots for key, node in slot.entries("").items() if key in ("reels", "weights")):
            if names_sheet(node) and (sheet := sheet_path(node)[0]).is_file():
                found[sheet] = read_bytes(sheet, str(sheet))
        if not (base := entries.get("extends", NOTHING)).is_null:
            path = locate(base.text("`extends`"), path.parent)
    return found


def form_of(path: Path, model: Model) -> Literal["html", "xlsx"]:
    """The form of a report that is to be written at a path. Raises `GameError` if none should be."""
    if path.suffix.lower() not in (".html", ".htm", ".xlsx"):
        hint = "; for a PDF, print the page from a browser" * (path.suffix.lower() == ".pdf")
        raise GameError(f"a report's name ends in .html or .xlsx, and {path} does not{hint}")
    if not path.parent.is_dir():
        raise GameError(f"cannot write {path}: there is no folder {path.parent}")
    if any(path.exists() and path.samefile(each) for each in game_files(model)):
        raise GameError(f"{path} holds the game's reels; give the report another name")
    return "xlsx" if path.suffix.lower() == ".xlsx" else "html"


def file_hashes(model: Model) -> dict[str, str]:
    """The SHA-256 of each of a game's files, by its path from the game file's folder."""
    first = Path(model.where.file)
    hashes: dict[str, str] = {}
    for path, data in game_files(model).items():
        inside = path.resolve().is_relative_to(first.resolve().parent)
        name = os.path.relpath(path.resolve(), first.resolve().parent) if inside else f".../{path.name}"
        hashes[name + "'" * (name in hashes)] = hashlib.sha256(data).hexdigest()
    return hashes

"""The tasks that deal in whole files: the gallery, an import and a PAR sheet."""

import base64
from collections.abc import Iterator
from pathlib import Path

from parsheet.api import built_ins, import_sheets
from parsheet.errors import GameError
from parsheet.gamefile.editing import node_at
from parsheet.gamefile.nodes import parse, read_number
from parsheet.importing import read_tables
from parsheet.report import report
from parsheet.report.formatting import showable
from parsheet.runtime import disk
from parsheet.runtime.options import Options
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message, in_page_terms, worded
from parsheet.workbench.folder import Confined, Folder

_MOST_GAMES = 500
_NOTE = 220


def gallery(folder: Folder, request: Message) -> Iterator[Message]:
    files = folder.candidates()
    yield {"folder": showable(str(folder.root)), "leftOut": max(0, len(files) - _MOST_GAMES)}
    for games, built_in in ((built_ins(), True), (files[:_MOST_GAMES], False)):
        yield {"builtIn": built_in, "games": [card for game in games if (card := _card(folder, game))]}


def _card(folder: Folder, game: str) -> Message | None:
    """None for a file that is some other YAML, or cannot be read."""
    try:
        text, _ = folder.read(game) or ("", "")
    except GameError:
        return None
    draft = Draft(folder, {"game": game, "text": text})
    try:
        if node_at(parse(text, game), ["format"]).is_null:
            return None
        outline = draft.outline()
    except GameError as error:
        return {"game": game, "name": Path(game).stem, "fault": worded(str(error))} if "format" in text else None
    kinds = {"slots": "slot", "races": "race", "decks": "cards"}
    about = " ".join((outline["notes"] or outline["source"]).split())
    return {
        "game": game,
        "name": outline["name"] or Path(game).stem,
        "about": about if len(about) <= _NOTE else f"{about[:_NOTE]}…",
        "kind": next((kind for key, kind in kinds.items() if node_at(draft.tree, [key]).content), "dice"),
        "sourced": bool(outline["source"]),
        "plays": len(outline["plays"]),
        "variants": len(outline["variants"]),
    }


def imported(folder: Folder, request: Message) -> Iterator[Message]:
    files = {Path(Path(each["name"]).name): base64.b64decode(each["data"]) for each in request["files"]}
    if len(files) < len(request["files"]):
        raise GameError("two of these files have the same name")
    disk.current = Confined(folder.root, files)
    answers = request.get("answers", {})
    options = {key: answers[key] for key in ("name", "wilds", "scatters", "pays", "decimal") if answers.get(key)}
    for key in ("rows", "stake"):
        if typed := answers.get(key):
            options[key] = number = read_number(typed) or 0
            if number <= 0 or (key == "rows" and number.denominator != 1):
                raise GameError(f"the {key} cannot be {typed!r}")
    kinds = {int(number): kind for number, kind in answers.get("kinds", {}).items()}
    skip = [number for number, kind in kinds.items() if kind == "skip"]
    kinds = {number: kind for number, kind in kinds.items() if number not in skip}
    tables = read_tables(list(map(str, files)), options.get("decimal"), kinds, skip)
    yield {"tables": [in_page_terms(f"{each.file}, {each.place}: {each.content}") for each in tables]}
    made = import_sheets(*files, **options, skip=skip, kinds=kinds, realign=bool(answers.get("realign")))
    yield {"text": made.text, "done": made.done, "assumed": list(map(in_page_terms, (*made.assumed, *made.warnings)))}


def par_sheet(draft: Draft, progress: Progress) -> Iterator[Message]:
    made = report(draft.model, draft.request["form"], Options(progress=progress))
    yield {"file": base64.b64encode(made.content).decode(), "agrees": made.agrees}

"""A log of play that is dropped on a game: its windows give reels, and its wins an audit."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor
from pathlib import Path

from parsheet.api import load
from parsheet.errors import GameError
from parsheet.importing import read_tables
from parsheet.inference import Subject
from parsheet.report.cells import Cell, stated
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import amount
from parsheet.runtime.progress import Progress
from parsheet.sheets.log import read_log
from parsheet.sheets.table_kinds import Counts, Lines, Pays
from parsheet.sheets.window_log import read_windows
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.report_messages import part_message

_LONGEST_STRIP = 500
_LARGEST_TABLES = 100_000
"""In bytes. A larger file is not tried as tables."""


def _received(draft: Draft) -> str:
    name, data = Path(draft.request["file"]["name"]).name, base64.b64decode(draft.request["file"]["data"])
    draft.disk.unsaved[draft.folder.root / name] = data
    return name


def _kind(draft: Draft, file: str, progress: Progress) -> str:
    with suppress(GameError):
        slot = Subject(draft.file, draft.variant, {}, None)
        log = read_windows(file, slot.symbols, slot.rows, slot.reels, progress)
        if log.rows > 1 or log.first_spins or log.spins > _LONGEST_STRIP:
            return "infer"
    with suppress(GameError):
        is_small = len(draft.request["file"]["data"]) < _LARGEST_TABLES
        if is_small and any(isinstance(e.content, Pays | Counts | Lines) for e in read_tables([file], None, {}, ())):
            return "import"
    with suppress(GameError):
        return "audit" if read_log(file) else "import"
    return "import"


def kind(draft: Draft, progress: Progress) -> Iterator[Message]:
    """What the request's `file` is most likely for: to infer, to audit or to import."""
    yield {"kind": _kind(draft, _received(draft), progress)}


def infer(draft: Draft, progress: Progress) -> Iterator[Message]:
    game = load(draft.file, variant=draft.variant)
    found = game.infer(_received(draft), slot=draft.request.get("slot") or None, progress=progress)
    reels: list[Row] = [
        [str(at), Cell(each.stops), "settled" if each.settled else "in doubt"] for at, each in enumerate(found.reels, 1)
    ]
    returns: list[Row] = [
        [name, *(f"{e:.4%}" for e in (each.rtp.value, each.rtp.low, each.rtp.high))]
        for name, each in found.plays.items()
    ]
    parts: list[Part] = [
        Table("Return, inferred, with its 99% interval", ("Play", "Likeliest", "From", "To"), returns, graded=False),
        Table(f"Slot {found.slot}", ("Reel", "Stops", ""), reels, graded=False),
    ]
    said = {"What the log cannot show": found.unknown, "Windows that fit nowhere": found.slips}
    parts += [Remark(*e) for e in (said | {"Wins that the pays do not explain": found.unexplained}).items() if e[1]]
    doubt = f"do not settle the reels; about {found.more_spins:,} more would"
    yield {
        "agrees": found.settled,
        "verdict": f"These {found.spins:,} spins {'settle the reels' if found.settled else doubt}.",
        "text": found.text,
        "parts": list(map(part_message, parts)),
        "warnings": draft.cautions(found.warnings),
    }


def audit(draft: Draft, progress: Progress) -> Iterator[Message]:
    columns: Message = {key: draft.request.get(key) or None for key in ("paid_column", "staked_column", "decimal")}
    found = draft.game.audit(log=_received(draft), play=draft.play, progress=progress, **columns)
    total = found.total
    rows: list[Row] = [
        ["Observed return", f"{float(total.observed):.4%}"],
        ["The game's return", stated(found.rtp, "percent")],
        [f"Tolerance, from the {total.method}", f"{float(total.low):.4%} to {float(total.high):.4%}"],
    ]
    bands: list[Row] = [
        [
            each.name,
            f"{int(each.observed):,}",
            f"{ceil(each.low):,} to {floor(each.high):,}",
            "ok" if each.passed else "OUTSIDE",
        ]
        for each in found.bands or ()
    ]
    title = f"{found.rounds:,} rounds, {amount(found.staked)} staked, {amount(found.paid)} paid"
    parts: list[Part] = [Table(title, ("Figure", "Value"), rows)]
    parts += [Table("Rounds by size of win", ("A round", "Seen", "Tolerance", ""), bands)] if bands else []
    parts += [Remark("Rounds that the game cannot give", found.impossible)] if found.impossible else []
    verdict = "Consistent" if found.consistent else "Not consistent"
    proof = " That does not prove that the machine plays it." * found.consistent
    yield {
        "agrees": found.consistent,
        "verdict": f"{verdict} with the game, at {found.confidence:g}% confidence.{proof}",
        "parts": list(map(part_message, parts)),
        "warnings": draft.cautions(found.warnings),
    }

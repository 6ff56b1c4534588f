"""A draft's export as one archive, with the checks for its approval."""

import base64
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from parsheet.report.exports import comparison, findings_table
from parsheet.runtime import disk
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.report_messages import part_message

_TITLES = {"rule": "Stake Engine's rules for approval", "target": "The targets"}


def upload(draft: Draft, progress: Progress) -> Iterator[Message]:
    game, books, archive = draft.game, draft.number("books"), io.BytesIO()
    disk.current = disk.Disk()  # The game has been read. The rules for approval lie outside its folder.
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as packed:
        events = draft.request.get("events", "sdk")
        made = game.export(folder, books=int(books or 10_000), events=events, progress=progress)
        for name in made.files:
            packed.write(Path(folder) / Path(name).name, Path(name).name)
    findings = made.findings or ()
    tables = [findings_table(title, (e for e in findings if e.kind == kind)) for kind, title in _TITLES.items()]
    tables += [comparison(each, f"Mode {each.name}, of {each.books:,} books") for each in made.modes]
    yield {
        "file": base64.b64encode(archive.getvalue()).decode(),
        "failed": sum(each.verdict == "failed" for each in findings),
        "parts": [part_message(each) for each in tables if each.rows],
        "warnings": draft.cautions(made.warnings),
    }

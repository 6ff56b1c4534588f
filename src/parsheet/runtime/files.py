"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parsheet.errors import GameError, cause_of


def save(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path`. If anything goes wrong, what was there is untouched. Text is written as UTF-8."""
    save_all({Path(path): content})


def save_all(files: Mapping[Path, str | bytes], *, make_folders: bool = False) -> None:
    """Replace files that belong together: none is touched until all have been written out."""
    drafts: dict[Path, Path] = {}
    path = None
    try:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            if os.path.exists(path) and not os.path.isfile(path):  # Such as /dev/stdout, which must not be replaced.
                path.write_bytes(data)
                continue
            target = Path(os.path.realpath(path))
            if make_folders:
                target.parent.mkdir(parents=True, exist_ok=True)
            draft = drafts[target] = target.parent / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        _replace(drafts)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GameError(f"cannot write {path}: {cause_of(error)}") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _replace(drafts: Mapping[Path, Path]) -> None:
    """Once this has begun Ctrl-C waits, lest it leave some files new and some old."""
    try:
        for target, draft in drafts.items():
            draft.replace(target)
    except KeyboardInterrupt:
        _replace({target: draft for target, draft in drafts.items() if draft.exists()})
        raise

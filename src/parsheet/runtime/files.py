"""Reads files as editors save them, and writes them whole or not at all."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parsheet.errors import GameError, Where, cause_of
from parsheet.runtime import disk

MAX_BYTES = 20_000_000
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_PACKAGE = Path(__file__).parents[1]


def read_bytes(path: Path, shown: str, named_at: Where | None = None, limit: int = MAX_BYTES) -> bytes:
    try:
        with disk.current.open(path) as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise GameError(f"cannot read {shown}: {cause_of(error)}", named_at) from None
    except GameError as error:
        raise GameError(error.cause, named_at) from None
    if len(data) > limit:
        raise GameError(f"{shown} is larger than the limit of {limit:,} bytes", named_at)
    return data


def decode(data: bytes, shown: str) -> str:
    """Text in any of `ENCODINGS`. The package's own files are UTF-8, which spares them the detector's start-up."""
    if Path(shown).is_relative_to(_PACKAGE):
        return data.decode()
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise GameError("this is not a text file; save it as UTF-8", Where(shown)) from None


def read_text(path: Path, named_at: Where | None = None) -> str:
    return decode(read_bytes(path, str(path), named_at), str(path))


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

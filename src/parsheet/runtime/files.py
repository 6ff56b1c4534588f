"""Reads files as editors save them, and writes them whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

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


@contextmanager
def streamed(path: Path) -> Iterator[IO[str]]:
    """For a text of any length. Its encoding is told from its start."""
    import chardet

    try:
        with disk.current.open(path) as file:
            found = chardet.detect(file.read(2**16), include_encodings=ENCODINGS[1:])["encoding"]
            file.seek(0)
            yield io.TextIOWrapper(file, found or "utf-8", newline="")
    except UnicodeError:
        raise GameError("this is not a text file; save it as UTF-8", Where(str(path))) from None
    except OSError as error:
        raise GameError(f"cannot read {path}: {cause_of(error)}") from None


def read_text(path: Path, named_at: Where | None = None) -> str:
    return decode(read_bytes(path, str(path), named_at), str(path))


class _Draft(NamedTuple):
    named: Path
    target: Path
    """The same, with its links followed."""
    new: Path
    old: Path


def save(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path`. If anything goes wrong, what was there is untouched. Text is written as UTF-8."""
    save_all({Path(path): content})


def save_all(files: Mapping[Path, str | bytes | IO[bytes]], *, make_folders: bool = False) -> None:
    """Replace files that belong together: none is touched until all have been written out."""
    drafts: list[_Draft] = []
    path = None
    try:
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            source = io.BytesIO(data) if isinstance(data, bytes) else data
            if os.path.exists(path) and not os.path.isfile(path):  # Such as /dev/stdout, which must not be replaced.
                path.write_bytes(source.read())
                continue
            target = Path(os.path.realpath(path))
            if make_folders:
                target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.parent / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
            drafts.append(_Draft(path, target, draft, draft.with_suffix(".old")))
            with draft.open("xb") as file:
                shutil.copyfileobj(source, file)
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
        for each in drafts:
            with suppress(OSError):
                each.new.unlink()


def _replace(drafts: list[_Draft]) -> None:
    """Windows refuses to replace a file that another program has open, so old files are kept until the last is in.

    Once this has begun Ctrl-C waits, lest it leave some files new and some old.
    """
    try:
        for each in drafts:
            if each.new.exists():
                if each is not drafts[-1] and each.target.exists():
                    each.target.replace(each.old)
                each.new.replace(each.target)
    except KeyboardInterrupt:
        _replace(drafts)
        raise
    except OSError as error:
        hint = "; if another program has it open, close it there" if isinstance(error, PermissionError) else ""
        raise GameError(f"cannot write {each.named}: {cause_of(error)}{hint}{_restore(drafts)}") from None
    for each in drafts:
        with suppress(OSError):
            each.old.unlink()


def _restore(drafts: list[_Draft]) -> str:
    """Put back what was there. Gives the end of a message, if some of it cannot be."""
    left = ""
    for each in drafts:
        try:
            if each.old.exists():
                each.old.replace(each.target)
            elif not each.new.exists():
                each.target.unlink()
        except OSError:
            left += f"; {each.named} is new" + (f", and what it held is in {each.old}" if each.old.exists() else "")
    return left

"""All that is printed passes through here, where text is made harmless and, on a terminal alone, styled."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable
from typing import Any, TextIO, TypeAlias

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, and those that reorder or break a line."""


class Styled(str):
    """Text with one of rich's styles, such as `bold` or `dim`."""

    style: str

    def __new__(cls, text: str, style: str) -> "Styled":
        made = super().__new__(cls, text)
        made.style = style
        return made


Line: TypeAlias = str | tuple[str, ...]
"""Text, or pieces of text of which any may be `Styled`."""


def prepare() -> None:
    """Let any text through whatever the encoding, and stand in for a stream that is closed."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
            stream.reconfigure(errors="backslashreplace")


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def draws_blocks() -> bool:
    """Whether charts may use block characters. Piped output keeps to ASCII."""
    return is_terminal(sys.stdout) and (sys.stdout.encoding or "").lower().startswith("utf")


def harmless(text: str) -> str:
    """The text with an escape such as `\\x1b` for each character that could act on a terminal or not be encoded."""
    if text.isascii() and text.isprintable():
        return text
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    escaped = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    """Print lines, by default as a result on standard output."""
    stream = stream or sys.stdout
    pieces = [(line,) if isinstance(line, str) else line for line in lines]
    if is_terminal(stream) and any(isinstance(piece, Styled) for line in pieces for piece in line):
        from rich.console import Console
        from rich.segment import Segment, Segments
        from rich.style import Style

        segments = [
            Segment(text, Style.parse(piece.style) if isinstance(piece, Styled) else None)
            for line in pieces
            for piece, text in (*((each, harmless(each)) for each in line), ("", "\n"))
        ]
        Console(file=stream).print(Segments(segments), soft_wrap=True, end="")
    else:
        write("".join(harmless("".join(line)).rstrip() + "\n" for line in pieces), stream)


def write(text: str, stream: TextIO | None = None) -> None:
    """Write and flush. Windows reports a closed pipe as an invalid argument (bugs.python.org/issue35754)."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


def show_json(data: Any) -> None:
    write(json.dumps(data, indent=1, allow_nan=False) + "\n")


def tell(message: str, prefix: str = "") -> None:
    """Print on standard error."""
    first, *rest = message.split("\n")
    show([(prefix, first), *(f"  {line}" for line in rest)], sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(warning, Styled("warning: ", "yellow"))


def complain(message: str) -> None:
    tell(message, Styled("error: ", "bold red"))

"""Refuses a workbook that is too large, before it is read: a few bytes can name a far cell or repeat a row for ever."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from parsheet.errors import GameError, Where

MAX_CELLS = 5_000_000
MAX_UNPACKED = 200_000_000
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


def too_many_cells(where: Where) -> GameError:
    return GameError(f"a sheet spans more than {MAX_CELLS:,} cells; clear what lies outside its tables", where)


def check_extent(data: bytes, file: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            if sum(part.file_size for part in book.infolist()) > MAX_UNPACKED:
                raise GameError(f"the workbook unpacks to more than {MAX_UNPACKED:,} bytes", Where(file))
            for part in book.infolist():
                if part.filename.endswith(".xml"):
                    spans = _ods_spans if part.filename == "content.xml" else _xlsx_spans
                    if any(rows * columns > MAX_CELLS for rows, columns in spans(book.read(part))):
                        raise too_many_cells(Where(file))
    except BROKEN_ZIP as error:
        if data.startswith(b"PK"):
            raise GameError(f"not a workbook that can be read ({error}); save it again", Where(file)) from None


def column_of(letters: str) -> int:
    """From 0."""
    return sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters.upper()))) - 1


def _xlsx_spans(xml: bytes) -> Iterator[tuple[int, int]]:
    rows, columns = set(), set()
    for cell in _XLSX_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    if rows:
        down, across = list(map(int, rows)), [column_of(each.decode()) for each in columns]
        yield max(down) - min(down) + 1, max(across) - min(across) + 1


def _ods_spans(xml: bytes) -> Iterator[tuple[int, int]]:
    rows = columns = widest = 0
    for tag in _ODS_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _REPEATS.search(tag[0])) else 1
        if tag[1] == b"table":
            rows = widest = 0
        elif tag[1] == b"table-row":
            rows, columns = rows + repeats, 0
        else:
            columns += repeats
            if b"value-type" in tag[0] or b"formula" in tag[0]:
                yield rows, (widest := max(widest, columns))

"""Finds the cells of a workbook whose formulas have failed or were never worked out.

calamine gives them as empty, and an empty cell in a pay table means no pay.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from parsheet.sheets.size_limit import BROKEN_ZIP, column_of

UNSAVED = "#FORMULA!"
"""Stands for a formula that was saved without its value."""
_SUSPECT = re.compile(rb"""t=["']e["']|value-type="error"|(?:</f>|<f\b[^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</c>""")


def faults(data: bytes) -> Iterator[tuple[str, int, int, str]]:
    """The sheet, row, column and error of each such cell in an xlsx or ods file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            for part in book.infolist():
                if not re.fullmatch(r"content\.xml|xl/worksheets/[^/]+\.xml", part.filename):
                    continue
                xml = book.read(part)
                if part.filename == "content.xml":
                    yield from _in_ods(fromstring(xml)) if _SUSPECT.search(xml) else ()
                elif (is_unworked := _is_unworked(book, xml)) or _SUSPECT.search(xml):
                    yield from _in_xlsx(book, part.filename, fromstring(xml), is_unworked)
    except (*BROKEN_ZIP, ParseError, LookupError):
        return  # An xls file, or a workbook laid out as no spreadsheet does.


def _is_unworked(book: zipfile.ZipFile, sheet: bytes) -> bool:
    """A program that writes formulas saves 0 for each, and asks for them to be worked out when the file is opened."""
    saved = set(re.findall(rb"(?:</f>|<f\b[^>]*/>)\s*<v>([^<]*)</v>", sheet))
    return saved == {b"0"} and bool(re.search(rb"""fullCalcOnLoad=["'](?:1|true)""", book.read("xl/workbook.xml")))


def _attribute(element: Element, name: str, default: str = "") -> str:
    return next((value for key, value in element.attrib.items() if key.rpartition("}")[2] == name), default)


def _in_xlsx(
    book: zipfile.ZipFile, part: str, sheet: Element, is_unworked: bool
) -> Iterator[tuple[str, int, int, str]]:
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    ids = [link.get("Id") for link in links if link.get("Target", "").endswith(part.removeprefix("xl/"))]
    sheets = fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    name = next((each.get("name", "") for each in sheets if _attribute(each, "id") in ids), "")
    for cell in sheet.iterfind(".//{*}c"):
        value, place = cell.findtext("{*}v"), re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
        value = "" if is_unworked and cell.find("{*}f") is not None else value
        unsaved = not value and cell.find("{*}f") is not None and cell.get("t") != "str"
        if place and (unsaved or cell.get("t") == "e"):
            yield name, int(place[2]) - 1, column_of(place[1]), value or UNSAVED


def _in_ods(content: Element) -> Iterator[tuple[str, int, int, str]]:
    for table in content.iterfind(".//{*}table"):
        row = 0
        for cells in table.iterfind(".//{*}table-row"):
            column = 0
            for cell in cells:
                if any(key.endswith("}value-type") and value == "error" for key, value in cell.attrib.items()):
                    yield _attribute(table, "name"), row, column, cell.findtext("{*}p") or "#VALUE!"
                column += int(_attribute(cell, "number-columns-repeated", "1"))
            row += int(_attribute(cells, "number-rows-repeated", "1"))

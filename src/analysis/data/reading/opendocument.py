"""The sheets of an .ods file. Calamine and pandas both make room for every cell up to the farthest one."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

TABLE, OFFICE, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "style")
)

type Rows = dict[int, dict[int, Any]]  # by row and column, from 0: a stray cell far away then costs nothing
type Number = Callable[[float, str, bool], object]  # of a value, the text that shows it, and whether it is a share


def read_sheets(path: Path, number: Number) -> Iterator[tuple[str, bool, Rows, list]]:
    """Each sheet's name, whether it is visible, its rows, and the corners of its merged cells."""
    hidden, rows, merged, at = set(), dict[int, dict](), [], 0
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, part in iterparse(content):
            if part.tag == f"{STYLE}style" and part.find(f"*[@{TABLE}display='false']") is not None:
                hidden.add(part.get(f"{STYLE}name"))
            elif part.tag == f"{TABLE}table-row":
                cells, column, height = dict[int, Any](), 0, _count(part, "rows-repeated")
                for cell in part:
                    if (value := _value(cell, number)) != "":
                        cells |= dict.fromkeys(range(column, column + _count(cell, "columns-repeated")), value)
                    if (span := (_count(cell, "rows-spanned"), _count(cell, "columns-spanned"))) != (1, 1):
                        merged.append(((at, column), (at + span[0] - 1, column + span[1] - 1)))
                    column += _count(cell, "columns-repeated")
                rows |= dict.fromkeys(range(at, at + (height if cells else 1)), cells)
                at += height
                part.clear()
            elif part.tag == f"{TABLE}table":
                yield part.get(f"{TABLE}name", ""), part.get(f"{TABLE}style-name") not in hidden, rows, merged
                rows, merged, at = {}, [], 0


def _count(part: Element, what: str) -> int:
    return min(int(part.get(f"{TABLE}number-{what}", 1)), 2**20)


def _value(cell: Element, number: Number) -> object:
    for gap in (*cell.iterfind(".//{*}s"), *cell.iterfind(".//{*}tab"), *cell.iterfind(".//{*}line-break")):
        gap.text = "\n" if gap.tag.endswith("break") else " "
    text = "\n".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
    if value := cell.get(f"{OFFICE}value"):
        return number(float(value), text, cell.get(f"{OFFICE}value-type") == "percentage")
    return cell.get(f"{OFFICE}date-value") or cell.get(f"{OFFICE}boolean-value") or text

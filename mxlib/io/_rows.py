"""Rows of cells, parsed by pandas, that remember their lines in the file."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from mxlib._common import Bools, Floats, Ints
from mxlib.io import _names
from mxlib.io._file import TextFile
from mxlib.io._numbers import decimal_mark, to_floats

SPACES = " "  # as a separator: any run of spaces and tabs
_SAMPLE = 200  # rows that are looked at to choose how each column is parsed

# Before 3.1, pandas' default parser could miss the last digit of a number.
_EXACT_BY_DEFAULT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_EXACT = {} if _EXACT_BY_DEFAULT else {"float_precision": "round_trip"}


@dataclass(frozen=True)
class Rows:
    """The rows that are not empty. Columns are known by their positions."""

    file: TextFile
    columns: list[Any]
    lines: Ints
    separator: str
    decimal: str | None

    def take(self, which: Any) -> "Rows":
        return replace(self, columns=[c[which] for c in self.columns], lines=self.lines[which])

    def blank(self, column: int) -> Bools:
        cells = self.columns[column]
        if cells.dtype == float:
            return np.isnan(cells)
        if cells.dtype.kind == "S":
            return cells.view(np.uint8)[:: cells.itemsize] == 0
        return np.asarray((cells == "") | pd.isna(cells))

    def names(self, *columns: int) -> tuple[Ints, list[str]]:
        """A row of codes for each column, and the sorted names that the codes stand for.

        Spaces round a name do not count, and a blank cell has the code -1.
        """
        return _names.numbered([self.columns[column] for column in columns])

    def texts(self, column: int) -> list[str]:
        (codes,), names = self.names(column)
        return np.array([*names, ""], dtype=object)[codes].tolist()

    def weights(self, column: int, way_out: str = "pass weight=False") -> Floats:
        """A column of numbers, all finite and none negative."""
        cells = self.columns[column]
        weight = cells if cells.dtype == float else self._numbers(column)
        if (bad := ~np.isfinite(weight) | (weight < 0)).any():
            first = self.take(np.flatnonzero(bad)[:1])
            shown = first.columns[column][0] if cells.dtype == float else first.texts(column)[0]
            problem = "is missing" if first.blank(column)[0] else f"is '{shown}'"
            raise self.file.error(
                f"the weight {problem}; weights must be finite numbers and not negative. "
                f"Correct the row, or {way_out}",
                first.lines,
            )
        return weight

    def _numbers(self, column: int) -> Floats:
        (codes,), texts = self.names(column)
        decimal = self.decimal or decimal_mark(texts, self.separator)
        if decimal is None:
            code = next(i for i, text in enumerate(texts) if "," in text or "." in text)
            raise self.file.error(
                f"the numbers, such as {texts[code]!r}, do not show whether a point or a comma "
                'marks the decimals; pass decimal="." or decimal=","',
                self.lines[codes == code][0],
            )
        return np.append(to_floats(texts, decimal), np.nan)[codes]


def split(line: str, separator: str) -> list[str]:
    """The cells of a single line, without any empty ones at its end."""
    if '"' in line or separator == SPACES:
        _, cells = next(_records(line[: csv.field_size_limit()].encode(), separator), (0, []))
    else:
        cells = line.split(separator)
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def parse(
    file: TextFile,
    body: bytes,
    first_line: int,
    separator: str,
    width: int,
    *,
    names: Collection[int],
    numbers: Collection[int] = (),
    decimal: str | None = None,
) -> Rows:
    """The rows of `body`, a part of `file`, of which only `names` and `numbers` will be used."""
    sample = [cells for _, cells in islice(_checked(file, body, first_line, separator), _SAMPLE)]
    seen = [[row[c] for row in sample if c < len(row)] for c in range(width)]
    types = dict.fromkeys(range(max([width, *map(len, sample)])), "S8")  # enough to see a blank
    types |= {c: _names.column_type(seen[c]) for c in names}
    mark = decimal or _evident_mark([cell.strip() for c in numbers for cell in seen[c]], separator)
    types |= dict.fromkeys(numbers, "float" if mark else "category")
    columns = _columns(file, body, first_line, separator, types, mark or ".")
    if cut := [c for c in names if _names.cut_short(columns[c])]:
        types |= dict.fromkeys(cut, "category")
        columns = _columns(file, body, first_line, separator, types, mark or ".")
    lines = _lines(file, body, first_line, separator, len(columns[0]))
    rows = _without_empty(Rows(file, columns, lines, separator, decimal))
    for column in range(width, len(columns)):
        if not (blank := rows.blank(column)).all():
            raise file.error(_too_wide(width, separator), rows.lines[~blank][0])
    return rows


def _evident_mark(sample: list[str], separator: str) -> str | None:
    if separator == ";" and not any("," in text or "." in text for text in sample):
        return None  # a 1.234 further down must not pass unquestioned
    return decimal_mark(sample, separator)


def _columns(
    file: TextFile, body: bytes, first: int, separator: str, types: dict[int, str], decimal: str
) -> list[Any]:
    """The one call of pandas, repeated with other `types` if some row does not fit these."""
    numbers = [column for column, kind in types.items() if kind == "float"]
    ruler = separator.join(['""'] * len(types)).encode() + b"\n"  # sets the width for pandas
    try:
        table = pd.read_csv(
            io.BytesIO(ruler + body),
            sep=r"\s+" if separator == SPACES else separator,
            header=None,
            dtype=types,
            decimal=decimal,
            na_filter=bool(numbers),
            na_values={column: [""] for column in numbers},
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **_EXACT,
        )
    except pd.errors.ParserError as error:
        width = _widest(file, body, first, separator, len(types), str(error))
        wider = dict.fromkeys(range(width), "S8") | types
        return _columns(file, body, first, separator, wider, decimal)
    except ValueError:  # some number is odd, and Rows.weights will look at it as text
        if not numbers:
            raise
        as_text = types | dict.fromkeys(numbers, "category")
        return _columns(file, body, first, separator, as_text, decimal)
    return [
        (table[c].array if kind == "category" else np.ascontiguousarray(table[c], kind))[1:]
        for c, kind in types.items()
    ]


def _widest(file: TextFile, body: bytes, first: int, separator: str, width: int, why: str) -> int:
    """Find the row that pandas refused. Empty cells at its end are no fault."""
    line, widest = first, width
    for line, cells in _checked(file, body, first, separator):
        if any(cell.strip() for cell in cells[width:]) and "EOF" not in why:
            raise file.error(_too_wide(width, separator), line)
        widest = max(widest, len(cells))
    if "EOF" in why:
        raise file.error("a quotation mark is opened and never closed", line)
    if widest == width:
        raise file.error(f"the rows cannot be parsed ({why.strip()})")
    return widest


def _too_wide(width: int, separator: str) -> str:
    return (
        f"the row has more than the {width} cells expected; "
        f"a name or a number with {separator!r} in it must be in double quotes"
    )


def _records(body: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of lines above it."""
    text: Iterator[str] = map(bytes.decode, io.BytesIO(body))
    if separator == SPACES:
        text = (line.replace("\t", " ").strip() + "\n" for line in text)
    reader, above = csv.reader(text, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield above, cells
        above = reader.line_num


def _checked(file: TextFile, body: bytes, first: int, separator: str) -> Iterator[tuple[int, Any]]:
    """Each row, with the line on which it starts."""
    above = -1
    try:
        for above, cells in _records(body, separator):
            yield first + above, cells
    except csv.Error as error:
        raise file.error(
            f"a cell is longer than {csv.field_size_limit():,} characters; "
            "is a quotation mark opened and never closed?",
            first + above + 1,
        ) from error


def _lines(file: TextFile, body: bytes, first: int, separator: str, rows: int) -> Ints:
    """The line on which each row starts. Only a quoted cell can make a row longer than a line."""
    if b'"' not in body or body.count(b"\n") == rows:
        return np.arange(first, first + rows)
    lines, suspects = [], []
    for line, cells in _checked(file, body, first, separator):
        lines.append(line)
        if any("\n" in cell and cell.count(separator) > 1 for cell in cells):
            suspects.append(line)
    if suspects:
        file.note(
            "a quoted cell runs over several lines; if its quotation mark is a stray one, "
            "the rows inside it are lost",
            suspects,
        )
    return np.array(lines)


def _without_empty(rows: Rows) -> Rows:
    empty = rows.blank(0)
    for column in range(1, len(rows.columns)):
        if empty.any():
            empty = empty & rows.blank(column)
    return rows.take(~empty) if empty.any() else rows

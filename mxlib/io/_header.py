"""Finding a table's header, its separator and its columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from mxlib._common import listing
from mxlib.io._file import TextFile
from mxlib.io._rows import SPACES, Rows, parse, split

SEPARATORS = ",", ";", "\t", "|"
MAX_PREAMBLE = 1000  # lines above the header


@dataclass(frozen=True)
class Header:
    file: TextFile
    names: list[str]
    separator: str
    line: int  # 0 if the names are not from the file
    text: str = ""  # of that line
    end: int = 0  # where in the file the next line starts

    def matches(self, wanted: Collection[str]) -> list[int]:
        """The columns with one of these names: in this letter case, or else in any."""
        if len(wanted) == 1 and (exact := [i for i, n in enumerate(self.names) if n in wanted]):
            return exact
        folded = {fold(name) for name in wanted}
        return [i for i, name in enumerate(self.names) if fold(name) in folded]

    def column(self, role: str, wanted: Collection[str], advice: str = "") -> int:
        found = self.matches(wanted)
        if len(found) == 1:
            return found[0]
        problem = (
            f"each of {listing(self.names[i] for i in found)} could be the {role} column"
            if found
            else f"there is no column {' or '.join(map(repr, wanted))} in {listing(self.names, 20)}"
        )
        raise self.file.error(f"{problem}; {advice or f'name one with {role}='}", self.line or ())

    def preferred(self, role: str, choices: Sequence[str], advice: str = "") -> int:
        """Like `column`, but of several matches the earliest of the `choices` wins."""
        present = [name for name in choices if self.matches([name])]
        return self.column(role, present[:1] or choices, advice)

    def rows(self, **columns: Any) -> Rows:
        """The rows below the header. The arguments are those of `parse`."""
        layout = self.line + 1, self.separator, len(self.names)
        return parse(self.file, self.body(), *layout, **columns)

    def body(self) -> bytes:
        """The text below the header, which comes again where files have been joined."""
        body = self.file.data[self.end :]
        header = self.text.encode() + b"\n"
        if self.line and (body.startswith(header) or b"\n" + header in body):
            again = [n for n, text, _ in self.file.lines() if text == self.text and n > self.line]
            self.file.note(f"dropped {len(again)} repeat(s) of the header", again)
            body = re.sub(b"(?m)^" + re.escape(header), b"\n", body)
        return body


def fold(name: str) -> str:
    """Letter case, spaces, underscores and a comment sign do not tell columns apart."""
    return re.sub(r"^[#%]|[\s_]", "", name).casefold()


def find_header(file: TextFile, wanted: Sequence[Collection[str]]) -> Header:
    """The first line with a column for each entry of `wanted`, or else the nearest to that."""
    lines = [line for line in islice(file.lines(), MAX_PREAMBLE + 1) if line[1].strip()]
    folded = [{fold(name) for name in names} for names in wanted]
    best, best_score = Header(file, [], ",", 0), (-1, False, 0)
    for separators in SEPARATORS, (SPACES,):  # spaces last, or a title could pass for the header
        for number, text, start in lines:
            for separator in sorted(separators, key=text.count, reverse=True):
                names = split(text, separator)
                cells = set(map(fold, names))
                found = sum(not cells.isdisjoint(usual) for usual in folded)
                header = Header(
                    file, names, separator, number, text, start + len(text.encode()) + 1
                )
                if found == len(wanted):
                    _note_rows_above(header, [line[:2] for line in lines if line[0] < number])
                    return header
                score = found, separator != SPACES, min(sum(map(bool, names)), len(wanted))
                if score > best_score:
                    best, best_score = header, score
    return best


def supply_header(file: TextFile, names: Sequence[str]) -> Header:
    """A header for a file that has none. The first row shows the separator."""
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise TypeError(f"header must be a list of column names; got {names!r}")
    names = [str(name) for name in names]
    number, text, _ = next(line for line in file.lines() if line[1].strip(" \t,;"))
    for separator in (";", "\t", "|", ",", SPACES):
        if len(cells := split(text, separator)) == len(names):
            if len({*map(fold, cells)} & {*map(fold, names), "source", "target", "from", "to"}) > 1:
                raise file.error("the file has a header of its own; leave out header=", number)
            return Header(file, names, separator, 0)
    raise file.error(f"the row does not have the {len(names)} cells that header= names", number)


def _note_rows_above(header: Header, above: list[tuple[int, str]]) -> None:
    """A title is passed over without a word; a line that could be a row is not."""
    if header.separator != SPACES:
        width = max(len(header.names), 2)
        rows = [n for n, text in above if sum(map(bool, split(text, header.separator))) == width]
        if rows:
            header.file.note(f"dropped {len(rows)} row(s) above the header", rows)

"""What marks a table as written by `mx.write`, and how names are protected in one.

This is a stored format, described in docs/reading-data.md. Version 1 must open for ever.
"""

import re
from collections.abc import Iterable
from typing import Any

from mxlib.data.report import Report

_STAMP = re.compile(r"mxlib 1 (un)?directed( integer-nodes)?( integer-layers)?")


def read_stamp(file: Report, names: list[str]) -> str:
    """The name of the column "mxlib 1 directed ...", or "" if the table has none."""
    stamp = next((name for name in names if re.match(r"(?i)mxlib\s+\d", name)), "")
    if stamp and not _STAMP.fullmatch(" ".join(stamp.lower().split())):
        message = f"the column {stamp!r} was edited, or written by a later mxlib; upgrade mxlib"
        raise file.error(message, file.header)
    return stamp


def protect(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return "'" + name if name.startswith(("=", "+", "-", "@", "'")) else name


def restore(file: Report, cells: Iterable[str], integers: bool = False) -> list[Any]:
    """The labels that were written as these cells."""
    names = [cell.removeprefix("'") for cell in cells]
    if integers and (odd := [x for x in names if not re.fullmatch(r"0|-?[1-9][0-9]*", x)]):
        raise file.error(
            f"the header says that these labels are integers, but {odd[0]!r} is not; "
            "take 'integer-nodes' or 'integer-layers' out of the header"
        )
    return [int(name) for name in names] if integers else names

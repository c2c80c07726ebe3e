"""Errors and warnings about the rows of a table."""

import warnings

from mxlib._common import Labels, listing


class Report:
    """Words each message with the rows that it is about.

    Notes are held back until `warn`, so that a table which is refused gives only its error.
    """

    def __init__(self, notes: list[str] | None = None) -> None:
        self.notes = [] if notes is None else notes
        self.header: list[int] = []  # the line of a file that names the columns

    def place(self, rows: list) -> str:
        return f"row{'s' if len(rows) > 1 else ''} {listing(rows, 5)}" if rows else ""

    def error(self, message: str, rows: Labels = ()) -> ValueError:
        return ValueError(self._placed(message, rows))

    def note(self, message: str, rows: Labels = ()) -> None:
        self.notes.append(self._placed(message, rows))

    def warn(self, stacklevel: int = 3) -> None:
        for note in dict.fromkeys(self.notes):
            warnings.warn(note, stacklevel=stacklevel)

    def _placed(self, message: str, rows: Labels) -> str:
        place = self.place(list(dict.fromkeys(rows)))
        return f"{place}: {message}" if place else message

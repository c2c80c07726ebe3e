"""Multiplexes in files: edge tables, multinet's .mpx, CoMuNe's .edges and BACI.

`reading` picks the format: `_table`, `_mpx` or `_comune`. Each takes the same steps.

_file     unpacks and decodes the text, and words every message with its line
_header   finds the header, the separator and the columns
_rows     parses the rows, with `_names` and `_numbers`
_draft    turns the rows into a multiplex, with `_nodes` and `_repeats`

`baci` shares the first three. `writing` goes the other way, and marks its tables with `_stamp`.
"""

from mxlib.io.baci import read_baci
from mxlib.io.reading import read
from mxlib.io.writing import write

__all__ = ["read", "read_baci", "write"]

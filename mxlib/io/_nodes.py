"""Tables of nodes, and the types of their attributes."""

import os
import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mxlib._common import Ints, listing, make_index
from mxlib.io._draft import Draft
from mxlib.io._file import TextFile
from mxlib.io._header import find_header
from mxlib.io._numbers import decimal_mark, to_floats
from mxlib.io._options import Options
from mxlib.io._stamp import find_stamp, unprotect

NODE_COLUMNS = "node", "id", "nodeID", "name", "label", "actor"  # in order of preference
NO_NUMBER = "", "NA", "NaN", "nan"
_SUMMARY = re.compile(r"(?i)((grand|sub)[ -]?)?(totals?|sum|average|mean|count)(\s*[:(=].*)?")
_CODE = re.compile(r"0\d+|\d{16,}")  # 007, and digits too many for a float


def add_nodes(draft: Draft, options: Options, integers: bool = False) -> None:
    """Apply `nodes=`: a file, a DataFrame with the nodes as its index, or a list."""
    given = options.nodes
    if given is None:
        if options.node is not None:
            raise ValueError("node= names a column of the table of nodes, so it needs nodes=")
        return
    if isinstance(given, str | os.PathLike):
        file = draft.file.companion(given)
        table, lines = _read(file, options, integers)
        _check_foot(file, table, lines, draft.nodes)
        where = f"{file.path.name}; if the names are in another column, name it with node="
    elif isinstance(given, pd.DataFrame):
        table = given if options.node is None else given.set_index(options.node)
        where = "the index of nodes="
    else:
        table, where = pd.DataFrame(index=make_index(given, "node")), "nodes="
    # An .mpx or CoMuNe file has attributes of its own. They stay, unless the table has the same.
    own = None if draft.node_data is None else draft.node_data.set_axis(map(str, draft.nodes))
    draft.list_nodes(make_index(table.index, "node").tolist(), where)
    draft.node_data = table
    if own is not None:
        own = own.drop(columns=table.columns, errors="ignore").reindex(map(str, table.index))
        draft.node_data = pd.concat([table, own.set_axis(table.index)], axis=1)


def check_names(file: TextFile, names: Sequence[Hashable], lines: Any, kind: str) -> None:
    """Names must be there and be distinct. `lines` has the line of each, or is None."""
    index = pd.Index(names, dtype=object)
    if (wrong := index == "").any():
        problem = f"a {kind} has no name"
    elif index.has_duplicates:
        wrong = index == (name := index[index.duplicated()][0])
        problem = f"{kind} {name!r} is listed more than once"
    else:
        return
    raise file.error(problem, () if lines is None else np.unique(np.asarray(lines)[wrong]))


def as_integers(file: TextFile, names: Sequence[str]) -> list[int]:
    """The labels of a file whose stamp says that they are integers."""
    for name in names:
        if not re.fullmatch(r"0|-?[1-9][0-9]*", name):
            raise file.error(
                f"the header says that these labels are integers, but {name!r} is not; "
                "take 'integer-nodes' or 'integer-layers' out of the header"
            )
    return [int(name) for name in names]


def attribute(texts: Sequence[str], separator: str = ",", decimal: str | None = None) -> list[Any]:
    """Numbers if every value is one, and otherwise the text. A blank is missing."""
    values = [text for text in set(texts) if text not in NO_NUMBER]
    decimal = decimal or decimal_mark(values, separator)
    if values and decimal and not any(map(_CODE.fullmatch, values)):
        if all(re.fullmatch(r"-?[0-9]+", text) for text in texts):
            return [int(text) for text in texts]
        # Between commas, "1,2" is more likely a list than a number; "1,200.5" is a number.
        with_comma = [text for text in values if "," in text]
        lists = separator == "," and with_comma and not any("." in text for text in with_comma)
        if not lists and not np.isnan(to_floats(values, decimal)).any():
            return to_floats(texts, decimal).tolist()
    return [text or np.nan for text in texts]


def _read(file: TextFile, options: Options, integers: bool) -> tuple[pd.DataFrame, Ints]:
    """The attributes, indexed by node, and the line of each node."""
    usual = NODE_COLUMNS if options.node is None else [options.node]
    header = find_header(file, [usual])
    key = header.preferred("node", usual)
    width = len(header.names)
    rows = header.rows(names=range(width))
    stamp_column, stamp = find_stamp(header) or (None, None)
    clean = unprotect if stamp else str
    names: list[Any] = [clean(name) for name in rows.texts(key)]
    check_names(file, names, rows.lines, "node")
    if integers or (stamp and stamp.integer_nodes):
        names = as_integers(file, names)
    others = [c for c in range(width) if c not in (key, stamp_column) and header.names[c]]
    titles = [clean(header.names[c]) for c in others]
    check_names(file, titles, [header.line] * len(titles), "column")
    columns = [attribute(rows.texts(c), header.separator, options.decimal) for c in others]
    columns = [[clean(x) if isinstance(x, str) else x for x in column] for column in columns]
    return pd.DataFrame(dict(zip(titles, columns, strict=True)), index=names), rows.lines


def _check_foot(file: TextFile, table: pd.DataFrame, lines: Ints, known: list[Any]) -> None:
    """A spreadsheet's Total or footnote would become a node, and so change N and every result.

    Only the rows below the last node that the file of links knows are suspects.
    """
    real = np.flatnonzero(table.index.map(str).isin(list(map(str, known))))
    start = real.max(initial=-1) + 1
    foot, lines = table.iloc[start:], lines[start:]
    for name, line in zip(foot.index, lines, strict=True):
        if _SUMMARY.fullmatch(str(name)):
            raise file.error(
                f"{name!r} has no links and looks like a summary of the table, not a node. "
                "Delete the row or, if it is a node, move it above one that has links",
                line,
            )
    bare = foot.isna().all(axis=1).to_numpy()
    if bare.any() and table.iloc[:start].notna().any(axis=None):
        file.note(
            f"{listing(foot.index[bare], 5)} has no links and no attributes, but counts as a "
            "node; if it is a footnote, delete it",
            lines[bare],
        )

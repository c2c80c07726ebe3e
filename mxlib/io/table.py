"""Edge tables: a header, and then a row for each link. There may be one table for each layer."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mxlib._common import listing
from mxlib.data.columns import USUAL, Columns, fold, matches, standard_form
from mxlib.data.report import Report
from mxlib.data.rows import PARTS, Draft
from mxlib.io import names, numbers
from mxlib.io.cells import SEPARATORS, SPACES, Header, find_header, split, supply_header
from mxlib.io.stamp import read_stamp, restore
from mxlib.io.text import MAX_PREAMBLE, TextFile, unpacked_name

# What rows of three, four or five numbers may be. CoMuNe's own form comes first.
NUMBERED = {
    3: ["layer source target", "source target weight", "source target layer"],
    4: ["layer source target weight", "source layer target layer", "source target layer weight"],
    5: ["source layer target layer weight"],
}


def read_table(
    file: TextFile, columns: Columns, titles: Sequence[str] | None, one_layer: bool = False
) -> Draft:
    """`titles` is the user's header=. With `one_layer`, the table needs no column of layers."""
    if titles is not None:
        header = supply_header(file, titles)
        one_layer |= len(titles) == 2 + len(matches(titles, columns.wanted("weight")))
    else:
        wanted = [columns.wanted(role) for role in ("source", "target", "layer")]
        header = find_header(file, wanted[:2] if one_layer or columns.layer is False else wanted)
        if not any(matches(header.names, usual) for usual in wanted[:2]):
            raise _not_an_edge_table(file)
    if one_layer and columns.layer is None and not matches(header.names, USUAL["layer"]):
        columns = columns._replace(layer=False)
    return draft_of(header, header.rows(), columns)


def draft_of(header: Header, table: pd.DataFrame, columns: Columns) -> Draft:
    file, stamp = header.file, read_stamp(header.file, header.names)
    links, unused = standard_form(table, columns, file, unpacked_name(file.path).stem)
    for part in [] if stamp else PARTS.values():
        links = links.assign(**names.whole_numbers(links[part]))
    weights = None
    if "weight" in links:
        weights = numbers.weights(links["weight"], file, header.separator, file.decimal)
    draft = Draft(links, unused, file, weights)
    draft.zeros_usual = draft.column_a_layer = isinstance(columns.layer, list)
    names.tidy(draft)
    if stamp:  # a row may say only that a node or a layer exists
        e, words = draft.edges, stamp.lower().split()
        bare = (e.target < 0) & ((e.source < 0) != (e.layer < 0))
        bare[bare] = unused[stamp][bare].str.strip().isin(["node", "layer"])
        draft.keep(~bare)
        for kind, labels in draft.labels.items():
            draft.rename(kind, restore(file, labels, f"integer-{kind}s" in words))
        draft.stated[words[2]].update(draft.labels["layer"])
    else:
        for kind, part in PARTS.items():
            names.refuse_missing(header, links[part], draft.labels[kind])
        _question_first_row(header, links[PARTS["node"]])
    names.note_doubts(draft)
    draft.check_complete()
    draft.sort_nodes()
    return draft


def _question_first_row(header: Header, ends: pd.DataFrame) -> None:
    """Two words above nothing but numbers are titles or units, not a link between strangers."""
    numeral = ends[:1000].map(lambda name: name.strip().isdecimal()).to_numpy()
    if len(ends) > 2 and numeral[1:].all() and not numeral[0].any():
        if header.line not in header.file.header:
            advice = "leave out header=, and name its columns with source=, target= and layer="
            raise header.file.error(f"the file has a header of its own; {advice}", ends.index[:1])
        header.file.note("this is read as a link; if it gives units, delete it", ends.index[:1])


def _not_an_edge_table(file: TextFile) -> ValueError:
    """The last line in sight shows the separator and the width; titles and comments do not."""
    last = file.head[max(file.head)]
    sep = next((s for s in SEPARATORS if len(split(last, s)) > 1), SPACES)
    width = max(len(split(last, sep)), 2)
    rows = {n: split(text, sep) for n, text in file.head.items() if text[0] not in "#%"}
    rows = {n: cells for n, cells in rows.items() if len(cells) >= max(width - 1, 2)}
    first = list(rows)[:1]
    if how := _matrix_arguments(list(rows.values()), width):
        call = "read_csv(path, sep=" + (r"r'\s+', " if sep == SPACES else f"{sep!r}, ")
        call = "read_excel(path, " if file.path.suffix.lower() == ".xlsx" else call
        return file.error(
            "this is an adjacency matrix, not a table with a row for each link. Load it with "
            f"a = pd.{call}skiprows={first[0] - 1}, {how}).fillna(0) and then "
            "mx.Multiplex.from_arrays([a.to_numpy()], nodes=a.columns, directed=...)"
        )
    forms = [[*USUAL, *(f"column {c + 1}" for c in range(4, width))][:width]]
    if not np.isnan(numbers.to_floats(split(last, sep), ".")).any():
        forms = [form.split() for form in NUMBERED.get(width, [])] or forms
    return file.error(
        f"found no source or target column in {listing(next(iter(rows.values()), [last]), 20)}. "
        "If that is the header, name them with source=, target= and layer=. If there is none, "
        f"name every column in its order, such as {' or '.join(f'header={x}' for x in forms)}",
        first,
    )


def _matrix_arguments(rows: list[list[str]], width: int) -> str | None:
    """How pandas would read these rows if they are square, with labels or a diagonal of zeros."""
    labels = [fold(row[0]) for row in rows[1:]]
    titles = [fold(name) for row in rows[:1] for name in row][-max(len(labels), width - 1) :]
    if len(labels) >= max(min(width - 1, MAX_PREAMBLE // 2), 2) and labels == titles[: len(labels)]:
        return "index_col=0"
    for how, body in ("header=None", rows), ("header=0", rows[1:]):
        square = len(body) == width or width > len(body) >= MAX_PREAMBLE // 2
        if square and not numbers.to_floats([[*x, ""][i] for i, x in enumerate(body)], ".").any():
            return how
    return None


class _Files(Report):
    """Messages about the rows of several files. A row is known by its file and its line."""

    def place(self, rows: list) -> str:
        return "; ".join(f"{name}, line {line}" for name, line in rows[:5])


def read_layers(files: Mapping[Hashable, TextFile], columns: Columns, titles: Any) -> Draft:
    drafts = {x: read_table(file, columns, titles, one_layer=True) for x, file in files.items()}
    weighted = [layer for layer, d in drafts.items() if "weight" in d.written]
    mixed = len({type(node) for d in drafts.values() for node in d.labels["node"][:1]}) > 1
    for layer, d in drafts.items():
        if len(own := d.labels["layer"]) > 1:
            raise d.report.error(f"a file for one layer holds several: {listing(own)}")
        if weighted and layer not in weighted and len(d.rows) and not any(d.stated.values()):
            advice = "add a column of weights, or pass weight=False"
            raise d.report.error(f"it lacks the weights that {listing(weighted)} has; {advice}")
        if mixed:  # only some of the files say that their nodes are integers
            d.labels["node"] = list(map(str, d.labels["node"]))
    whole = Draft.join(drafts, [file.path.name for file in files.values()], _Files(d.report.notes))
    names.note_doubts(whole)
    return whole

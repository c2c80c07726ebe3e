"""Turn the numbers and block labels that a user states into checked arrays."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mxlib._common import (
    MAX_NODES,
    Floats,
    Ints,
    Labels,
    T,
    listing,
    locate,
    make_index,
    show,
    whole_number,
)

PerNode: TypeAlias = Labels | Mapping[Hashable, Hashable] | pd.Series  # by position, or by label
PerKind: TypeAlias = Iterable[ArrayLike] | Mapping[Hashable, ArrayLike] | pd.Series | pd.DataFrame


def given(**arguments: PerKind | None) -> dict[str, PerKind]:
    return {name: value for name, value in arguments.items() if value is not None}


def switch(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        hint = "; to state them use Constraints(degrees=...)" if name == "degrees" else ""
        raise TypeError(f"{name} must be True or False{hint}")
    return bool(value)


def read_choice(stated: set[str], directed: bool | None) -> tuple[bool, bool]:
    """From the names of what was stated: whether it is per layer, and whether it is directed."""
    per_multilink = {name for name in stated if name.startswith("multi")}
    if not stated or per_multilink not in (stated, set()):
        raise ValueError("state either links= or degrees=, or multilinks= or multidegrees=")
    both_ways = {"out_degrees", "in_degrees"}
    directed = bool(stated & both_ways) if directed is None else switch(directed, "directed")
    if stated & both_ways and not directed:
        raise ValueError("out_degrees= and in_degrees= are for directed links")
    if directed and stated - {"links"} not in (both_ways, set()):
        raise ValueError("for directed links state links=, or both out_degrees= and in_degrees=")
    return not per_multilink, directed


def named_values(stated: object, argument: str) -> tuple[list[Hashable] | None, list[ArrayLike]]:
    """Split one value for each layer or multilink into the names, if any, and the values."""
    if isinstance(stated, Mapping | pd.Series | pd.DataFrame):
        return list(stated.keys()), [value for _, value in stated.items()]
    if isinstance(stated, str) or not np.iterable(stated):
        raise ValueError(f"{argument} needs a list with an entry for each layer; got {stated!r}")
    return None, list(stated)


def numbers(value: object, shape: tuple[int, ...], what: str, expected: str) -> Floats:
    """`value` as an array of counts, which need not be whole."""
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be {expected}; got {value!r}") from error
    if array.shape != shape:
        raise ValueError(f"{what} must be {expected}; got shape {array.shape}")
    if (bad := ~np.isfinite(array) | (array < 0)).any():
        raise ValueError(f"{what} must be finite and not negative; got {array[bad][0]}")
    return array


def degree_column(value: ArrayLike, nodes: pd.Index, name: str) -> Floats:
    expected = f"a list of {len(nodes)} numbers, one for each node"
    return numbers(per_node(value, nodes), (len(nodes),), f"the degrees in {name}", expected)


def link_table(value: ArrayLike, blocks: pd.Index | None, name: str, directed: bool) -> Floats:
    """The links of one layer or multilink, between and within blocks."""
    what = f"the links in {name}"
    if blocks is None:
        return numbers(value, (), what, "one number").reshape(1, 1)
    q = len(blocks)
    if isinstance(value, pd.DataFrame):
        value = value.iloc[
            locate(value.index.rename("block"), blocks),
            locate(value.columns.rename("block"), blocks),
        ]
    table = numbers(value, (q, q), what, f"a {q} × {q} table for the blocks {listing(blocks)}")
    if directed:
        return table
    for one, other in np.argwhere(~np.isclose(table, table.T, rtol=1e-12, atol=0)):
        pair = listing(blocks[[one, other]])
        raise ValueError(f"{what} are not symmetric: the two entries for blocks {pair} differ")
    return (table + table.T) / 2


def per_node(value: T, nodes: pd.Index) -> T | pd.Series:
    """Values that carry node labels are matched by label; others by position."""
    if isinstance(value, Mapping):
        value = pd.Series(value)
    if not isinstance(value, pd.Series) or value.index.equals(nodes):
        return value
    labels = make_index(value.index, "node")
    return value.iloc[locate(labels, nodes)]


def block_codes(labels: PerNode, nodes: pd.Index) -> tuple[Ints, pd.Index]:
    """The number of each node's block, and the sorted labels of the blocks."""
    if isinstance(labels, str) or not np.iterable(labels):
        raise ValueError(f"blocks needs a label for each node; got {labels!r}")
    labels = pd.Series(list(per_node(labels, nodes)))
    if len(labels) != len(nodes):
        raise ValueError(f"there are {len(nodes)} nodes, but {len(labels)} block labels")
    codes, blocks = pd.factorize(labels, sort=True)
    if (codes < 0).any():
        raise ValueError(f"node {show(nodes[np.argmin(codes)])} has no block label")
    return codes, blocks.rename("block")


def line_up(
    stated: dict[str, PerKind], per: str, layers: pd.Index | None
) -> tuple[list[Hashable] | None, dict[str, list[ArrayLike]]]:
    """The labels of the layers or multilinks, if any, and each argument's values in that order."""
    kinds = list(layers) if per == "layer" and layers is not None else None
    lists = {}
    for argument, value in stated.items():
        if per == "multilink" and not hasattr(value, "keys"):
            raise ValueError(f'{argument} needs a dict such as {{"10": ..., "11": ...}}')
        names, values = named_values(value, argument)
        if argument.endswith("degrees") and values and not np.iterable(values[0]):
            raise ValueError(f"each {per} needs a list of degrees; for one layer, pass [degrees]")
        kinds = names if kinds is None else kinds
        if names is not None and kinds is not None:
            if set(names) != set(kinds):
                raise ValueError(f"{argument} are given for {listing(names)}, not {listing(kinds)}")
            values = [values[at] for at in make_index(names, per).get_indexer(kinds)]
        lists[argument] = values
    if len(sizes := {len(values) for values in lists.values()}) > 1:
        raise ValueError(f"{' and '.join(lists)} are given for {listing(sizes)} layers")
    return kinds, lists


def node_labels(values: list[object]) -> Labels | None:
    """The node labels that come with the first labelled list of degrees or blocks."""
    return next((v.keys() for v in values if isinstance(v, Mapping | pd.Series)), None)


def count_nodes(n: int | None, lists: list[object]) -> int:
    sizes = [len(values) for values in lists if isinstance(values, Sized)]
    if n is None and not sizes:
        raise ValueError("give the number of nodes, n=")
    n = whole_number(sizes[0] if n is None else n, "the number of nodes n", least=1)
    if n > MAX_NODES:
        raise ValueError(f"n = {n:,} is past the limit of {MAX_NODES:,} nodes")
    return n


def count_layers(multilinks: pd.Index, layers: pd.Index | None) -> int:
    if layers is None and not len(multilinks):
        raise ValueError("no multilink is stated, so give the labels of the layers, layers=")
    return len(str(multilinks[0])) if layers is None else len(layers)

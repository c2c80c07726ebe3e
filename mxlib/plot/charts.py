"""Charts of what is measured on a multiplex."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from mxlib._common import Labels, whole_number
from mxlib.data.multiplex import Multiplex
from mxlib.measures import multidegrees, multilink_counts
from mxlib.plot.matrices import pair_values
from mxlib.plot.style import GREY, INK, SOFT, TIGHT, layer_name, multilink_colours, new_axes, styled


@styled()
def distribution(
    table: pd.DataFrame,
    *,
    ax: Axes | None = None,
    bins: int | str | Sequence[float] = 40,
    expected: pd.DataFrame | None = None,
    mark: Mapping[str, float] | None = None,
) -> Axes:
    """A histogram of a symmetric table over its pairs of different layers, leaving out NaN.

    `expected` is a null model's table, drawn in outline on the same bins. `mark` names values to
    show as broken lines. A dotted line marks zero if the bins reach across it.
    """
    samples = [pair_values(each).dropna() for each in (table, expected) if each is not None]
    edges = np.histogram_bin_edges(np.concatenate(samples), bins)
    counts = [np.histogram(sample, edges)[0] for sample in samples]
    ax = ax or new_axes(4.6, 3)
    keys: list[Artist] = []
    bars = ax.stairs(counts[0], edges, fill=True, color=GREY, label="observed")
    if expected is not None:
        keys += [bars, ax.stairs(counts[1], edges, color=SOFT, lw=1.5, label="null model")]
    rows = len(keys) + len(mark or {})
    clear = max(0.95 - 0.09 * rows, 0.5)  # the share of the height that is below the legend
    if edges[0] < 0 < edges[-1]:
        ax.axvline(0, ymax=clear, color=INK, lw=0.8, ls=(0, (1, 3)))
    for (name, value), dashes in zip((mark or {}).items(), cycle(["--", ":", "-."])):
        keys.append(ax.axvline(value, ymax=clear, color=INK, ls=dashes, lw=1.4, label=name))
    if keys:
        legend = ax.legend(handles=keys, loc="upper right", borderaxespad=0, labelspacing=0.3)
        for text in legend.get_texts():
            text.set_parse_math(False)
    ax.set(ylabel="pairs of layers", ylim=(0, np.max(counts, initial=1) / clear))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    return ax


@styled()
def scatter(x: pd.DataFrame, y: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """One symmetric table against another, with a dot for each pair of different layers.

    The axes have the same range, so the dashed line on which the tables agree is the diagonal.
    """
    across, up = pair_values(x), pair_values(y.loc[x.index, x.index])
    ax = ax or new_axes(3.8, 3.6)
    crowded = len(across) > 300
    dots: dict[str, Any] = {"ms": 2.2, "alpha": 0.25, "rasterized": True} if crowded else {"ms": 4}
    ax.plot(across, up, "o", color=INK, mew=0, **dots)
    span = min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1])
    ax.axline((0, 0), slope=1, color=GREY, lw=1, ls="--")
    ax.set(xlim=span, ylim=span)
    return ax


@styled()
def multilink_bars(
    counts: Multiplex | Mapping[str, float] | pd.Series,
    *,
    layers: Labels | None = None,
    ax: Axes | None = None,
    fmt: str = "{:g}",
    most: int = 32,
) -> Axes:
    """A bar for each multilink, in its colour, from a multiplex or from `multilink_counts(g)`.

    Of more than `most` multilinks, the commonest are drawn, and the axis says so. With more
    than 12 layers, a multilink is described in words and not by its digits.
    """
    if isinstance(counts, Multiplex):
        layers, counts = counts.layers if layers is None else layers, multilink_counts(counts)
    heights, label = pd.Series(counts), "multilink"
    if len(heights) > whole_number(most, "most", 1):
        label = f"the {most} commonest of {len(heights):,} multilinks"
        heights = heights.nlargest(most)
    names = list(heights.index)
    colours = multilink_colours(names, layers)
    if names and len(names[0]) > 12:
        known = list(range(1, len(names[0]) + 1) if layers is None else layers)
        names = [_in_words(name, known) for name in names]
    crowded = sum(map(len, names)) > 24
    ax = ax or new_axes(
        7.2 if len(names) > 16 else 4.6, 3 + 0.08 * max(map(len, ["", *names])) * crowded
    )
    bars = ax.bar(range(len(names)), heights.to_numpy(), color=list(colours.values()))
    upright = len(names) > 16 and heights.max() >= 100
    ax.bar_label(bars, fmt=fmt, padding=2, rotation=90 * upright)
    ax.set_xticks(range(len(names)), names, rotation=90 * crowded, parse_math=False)
    ax.set(xlabel=label, ylabel="pairs of nodes")
    return ax


def _in_words(multilink: str, layers: list[Hashable]) -> str:
    present = [x for x, digit in zip(layers, multilink, strict=True) if digit == "1"]
    if len(present) in (1, 2):
        return " + ".join(map(layer_name, present))
    return f"{len(present)} layers"


@styled()
def multidegree_bars(
    table: Multiplex | pd.DataFrame, *, layers: Labels | None = None, ax: Axes | None = None
) -> Axes:
    """A bar for each node, divided among its multilinks, from a multiplex or `multidegrees(g)`."""
    if isinstance(table, Multiplex):
        layers, table = table.layers if layers is None else layers, multidegrees(table)
    ax, colours = ax or new_axes(7.2, 3), multilink_colours(table.columns, layers)
    x, heights = np.arange(len(table)), table.to_numpy()
    tops = heights.cumsum(axis=1)
    for at, (name, colour) in enumerate(colours.items()):
        top, bottom = tops[:, at], tops[:, at] - heights[:, at]
        corners = [(x - 0.4, bottom), (x + 0.4, bottom), (x + 0.4, top), (x - 0.4, top)]
        boxes: Any = np.transpose(corners, (2, 0, 1))
        ax.add_collection(PolyCollection(boxes, facecolor=colour, label=name), autolim=False)
    ax.set_xticks(x, map(str, table.index), parse_math=False)
    ax.set(xlabel="node", ylabel="neighbours", xlim=(-0.7, len(x) - 0.3))
    ax.set_ylim(0, 1.25 * tops.max(initial=1))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    if colours:
        ax.legend(loc="upper right", ncols=4, borderaxespad=0, **TIGHT)
    return ax

"""Charts of what is measured on a multiplex."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import cycle
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from mxlib._common import Labels, locate
from mxlib.plot.style import GREY, INK, SOFT, multilink_colours, new_axes, styled

SMALL = 12  # the most rows or columns of a table that has its values written in
NAME_SIZE = 7  # points, for the names beside a large table


@styled()
def matrix(
    table: pd.DataFrame,
    *,
    ax: Axes | None = None,
    fmt: str = ".0f",
    limits: tuple[float, float] | None = None,
    label: str | None = None,
    diverging: bool = False,
    order: Labels | Literal["cluster"] | None = None,
    names: Labels | None = None,
) -> Axes:
    """Shade a labelled table, such as `overlap(g)`. NaN is grey.

    A table of up to 12 rows and columns has its values written in. A larger one has a colour bar,
    and its names alternate between left and right if that lets them all fit.

    Parameters
    ----------
    limits : (low, high)
        The ends of the colour scale. By default it covers zero and every value, except for a
        constant diagonal in a large table. An arrow on the bar shows that values lie beyond it.
    label : str
        The title of the colour bar. It gives a small table a bar too.
    diverging : bool
        Make zero white, with red above and blue below, as happens whenever a value is negative.
        In a large table, equal distances from zero are equally dark whatever the limits.
    order : list of labels, or "cluster"
        The order of rows and columns; "cluster" is `cluster_order(table)`.
    names : list of labels
        The rows to name, as landmarks. By default, as many as fit.
    """
    if order is not None:
        order = (
            cluster_order(table) if isinstance(order, str) and order == "cluster" else list(order)
        )
        table = table.loc[order, order]
    named = None if names is None else sorted(locate(pd.Index(table.index, name="row"), names))
    values, large = table.to_numpy(dtype=float), max(table.shape) > SMALL
    square = table.columns.equals(table.index)
    ax = ax or new_axes(*((7.2, 6.6) if large else (4.6, 3.8)))

    telling = values
    if large and square and np.ptp(values.diagonal()) == 0:
        telling = values[~np.eye(len(values), dtype=bool)]
    low, high = limits or (np.nanmin(telling, initial=0), np.nanmax(telling, initial=0))
    high = 1 if low == high == 0 else high
    reach, norm = max(-low, high), Normalize(low, high)
    if diverging := diverging or low < 0:
        uneven = limits and not large and low < 0 < high
        norm = TwoSlopeNorm(0, low, high) if uneven else Normalize(-reach, reach)
    colours = colormaps["RdBu_r" if diverging else "Purples"].with_extremes(bad="#E4E4E4")
    image = ax.imshow(values, cmap=colours, norm=norm, interpolation="nearest")

    both_sides = _name_rows(ax, table.index, named, large)
    if large and square:
        ax.set_xticks([])
        ax.set_xlabel("columns in the same order", size=8)
    else:
        step = _step(ax, table.shape[1], "width", 2 * NAME_SIZE) if large else 1
        slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        columns = range(0, table.shape[1], step)
        ax.set_xticks(columns, map(str, table.columns[columns]), parse_math=False, **slant)
    ax.tick_params(length=2 * large, labelsize=NAME_SIZE if large else 9)
    ax.spines[:].set(visible=large, color=GREY, linewidth=0.5)

    if not large:
        for i, j in np.argwhere(np.isfinite(values)):
            colour = "white" if sum(colours(norm(values[i, j]))[:3]) < 1.55 else INK
            ax.text(j, i, format(values[i, j], fmt), ha="center", va="center", color=colour, size=9)
    if large:
        beyond = (values < low).any() + 2 * (values > high).any()
        place = (0.2, -0.085, 0.6, 0.025) if both_sides and square else (1.04, 0, 0.045, 1)
        bar = ax.figure.colorbar(
            image,
            cax=ax.inset_axes(place) if square or not both_sides else None,
            location="bottom" if both_sides else "right",
            boundaries=np.linspace(low, high, 129),
            ticks=MaxNLocator(5, steps=[1, 2, 5, 10]),
            extend=["neither", "min", "max", "both"][beyond],
        )
        bar.minorticks_off()
        bar.set_label(label or "", parse_math=False)
    elif label is not None:
        ax.figure.colorbar(image, ax=ax, shrink=0.85).set_label(label, parse_math=False)
    return ax


def _step(ax: Axes, count: int, side: str, points: float) -> int:
    """How many of `count` rows or columns it takes to span `points` along a side of `ax`."""
    length = getattr(ax.get_window_extent(), side) / ax.figure.dpi * 72
    return int(np.ceil(count * points / length))


def _name_rows(ax: Axes, labels: pd.Index, rows: Sequence[int] | None, large: bool) -> bool:
    """Write names beside the rows, and say whether that took both sides."""
    step = _step(ax, len(labels), "height", NAME_SIZE) if large and rows is None else 1
    rows = range(0, len(labels), step) if rows is None else rows
    ax.set_yticks(rows, [str(labels[row]) for row in rows], parse_math=False)
    if step == 2:
        right = ax.secondary_yaxis("right")
        right.set_yticks(range(1, len(labels), 2), map(str, labels[1::2]), parse_math=False)
        right.tick_params(length=2, labelsize=NAME_SIZE)
        right.spines[:].set_visible(False)
    return step == 2


def cluster_order(table: pd.DataFrame) -> list[Hashable]:
    """The labels of a square table of similarities, ordered so that similar ones are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(table) < 3:
        return list(table.index)
    alike = np.nan_to_num(pair_values(table).to_numpy())
    tree = linkage(alike.max() - alike, method="average", optimal_ordering=True)
    return list(table.index[leaves_list(tree)])


def pair_values(table: pd.DataFrame) -> pd.Series:
    """The entries of a symmetric table for every two different layers, each pair once."""
    if not table.index.equals(table.columns):
        raise ValueError("expected a table with the same layers as its rows and its columns")
    i, j = np.triu_indices(len(table), 1)
    pairs = pd.MultiIndex.from_arrays([table.index[i], table.index[j]], names=["first", "second"])
    return pd.Series(table.to_numpy(dtype=float)[i, j], pairs)


@styled()
def distribution(
    table: pd.DataFrame,
    *,
    ax: Axes | None = None,
    bins: Any = 40,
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
    counts: Mapping[str, float] | pd.Series,
    *,
    layers: Labels | None = None,
    ax: Axes | None = None,
    fmt: str = "{:g}",
) -> Axes:
    """A bar for each multilink, in its colour, as for `multilink_counts(g)`."""
    ax, counts = ax or new_axes(4.6, 3), dict(counts)
    colours = multilink_colours(counts, layers)
    bars = ax.bar(range(len(counts)), list(counts.values()), color=list(colours.values()))
    ax.bar_label(bars, fmt=fmt, size=9, padding=2)
    crowded = sum(map(len, counts)) > 24
    ax.set_xticks(range(len(counts)), list(counts), rotation=90 * crowded)
    ax.set(xlabel="multilink", ylabel="pairs of nodes")
    return ax


@styled()
def multidegree_bars(
    table: pd.DataFrame, *, layers: Labels | None = None, ax: Axes | None = None
) -> Axes:
    """A bar for each node, divided among its multilinks, as for `multidegrees(g)`."""
    ax, colours = ax or new_axes(7.2, 3), multilink_colours(table.columns, layers)
    x, tops = np.arange(len(table)), table.cumsum(axis=1)
    for name, colour in colours.items():
        top, bottom = tops[name], tops[name] - table[name]
        corners = [(x - 0.4, bottom), (x + 0.4, bottom), (x + 0.4, top), (x - 0.4, top)]
        boxes = list(np.transpose(corners, (2, 0, 1)))
        ax.add_collection(PolyCollection(boxes, facecolor=colour, label=name))
    ax.set_xticks(x, map(str, table.index), parse_math=False)
    ax.set(xlabel="node", ylabel="neighbours", xlim=(-0.7, len(x) - 0.3))
    ax.set_ylim(0, 1.25 * tops.to_numpy().max(initial=1))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    if colours:
        ax.legend(loc="upper right", ncols=4, handlelength=1, columnspacing=1, borderaxespad=0)
    return ax

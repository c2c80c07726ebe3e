"""Three ways to draw a multiplex: side by side, stacked, and merged."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from mxlib._common import Floats, Ints, check_size, locate
from mxlib.data.multiplex import Multiplex
from mxlib.measures import multilinks
from mxlib.plot.arrows import Arrows
from mxlib.plot.positions import check_drawable, layout
from mxlib.plot.style import (
    GREY,
    INK,
    TIGHT,
    layer_colours,
    layer_name,
    multilink_colours,
    new_axes,
    styled,
)

Positions: TypeAlias = Floats | pd.DataFrame | dict[Hashable, Sequence[float]] | None
MAX_LAYERS = 24


@styled()
def layers(
    g: Multiplex, *, pos: Positions = None, ax: Sequence[Axes] | None = None, labels: bool = False
) -> list[Axes]:
    """Draw the layers side by side, with every node in the same place in each.

    `pos` has a row of x, y for each node and defaults to `layout(g)`. `ax` has one axes
    for each layer. With `labels`, nodes are named.
    """
    import matplotlib.pyplot as plt

    xy, m = _positions(g, pos), _count_layers(g)
    if ax is None:
        columns = min(m, 3 if m < 7 else 4)
        rows, size = -(-m // columns), 7.2 / max(columns, 2)
        figure = plt.figure(figsize=(size * columns, size * rows))
        ax = [figure.add_subplot(rows, columns, at + 1) for at in range(m)]
    axes = list(np.ravel(np.array(ax, dtype=object)))
    if len(axes) != m:
        raise ValueError(f"{m} layers need {m} axes; got {len(axes)}")
    big = labels and _names_fit_inside(g)
    for at, (layer, colour) in enumerate(layer_colours(g.layers).items()):
        e = g.edges.take(g.edges.layer == at)
        _links(axes[at], xy, e.source, e.target, colour, g.directed, big=big)
        _nodes(axes[at], xy, g if labels else None)
        _frame(axes[at], xy, 0.2 if labels else 0.06)
        axes[at].set_title(layer_name(layer), parse_math=False)
    return axes


@styled()
def stacked(g: Multiplex, *, pos: Positions = None, ax: Axes | None = None) -> Axes:
    """Draw the layers as sheets one above another, the first on top."""
    xy, m = _positions(g, pos), _count_layers(g)
    ax = ax or new_axes(4.5, 0.6 + 1.3 * m)
    xy = (2 * xy - xy.max(axis=0) - xy.min(axis=0)) / np.ptp(xy, axis=0).clip(1e-9)
    corners = 1.13 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    tilt = np.array([(1, 0), (0.25, 0.4)])
    for at, (layer, colour) in enumerate(layer_colours(g.layers).items()):
        e, here = g.edges.take(g.edges.layer == at), xy @ tilt - (0, at)
        ax.add_artist(Polygon(corners @ tilt - (0, at), color=colour, alpha=0.1, linewidth=0))
        _links(ax, here, e.source, e.target, colour, g.directed)
        _nodes(ax, here, None, scale=0.6)
        name = layer_name(layer)
        ax.text(-1.22, -at, name, rotation=90, ha="right", va="center", parse_math=False)
    ax.set(xlim=(-1.5, 1.45), ylim=(0.5 - m, 0.5))
    ax.set_axis_off()
    return ax


@styled()
def aggregate(
    g: Multiplex,
    *,
    pos: Positions = None,
    ax: Axes | None = None,
    labels: bool = False,
    legend: bool = True,
) -> Axes:
    """Draw one line for each linked pair, in the colour of its multilink.

    For the merged network without that information, pass `g.aggregate()`.
    """
    xy, found = _positions(g, pos), multilinks(g)
    ax = ax or new_axes(5, 4.6)
    colours = multilink_colours(found.names, g.layers)
    # Many layers must share colours. The commonest multilink keeps each, and the rest turn grey.
    commonest_last = np.argsort(np.bincount(found.kind), kind="stable")
    owners = {colours[found.names[kind]]: found.names[kind] for kind in commonest_last}
    colours = {name: c if owners[c] == name else GREY for name, c in colours.items()}
    big = labels and _names_fit_inside(g)
    for colour in dict.fromkeys([GREY, *colours.values()]):
        these = np.array([colours[name] == colour for name in found.names], bool)[found.kind]
        i, j = found.source[these], found.target[these]
        if len(i):
            _links(ax, xy, i, j, colour, g.directed, scale=1.4 if colour == INK else 1, big=big)
    _nodes(ax, xy, g if labels else None)
    _frame(ax, xy, 0.2 if labels else 0.06)
    if len(g.layers) == 2:  # a full legend, so that it stays still in an explorer
        colours = multilink_colours(["10", "01", "11"], g.layers)
    if legend and len(g.layers) > 1 and colours:
        _legend(ax, colours, g.layers)
    return ax


def _legend(ax: Axes, colours: dict[str, str], layers: pd.Index) -> None:
    entries: dict[str, str] = {}
    for name, colour in colours.items():
        present = [layer_name(x) for x, digit in zip(layers, name, strict=True) if digit == "1"]
        words = f"{present[0]} only" if len(present) == 1 else " + ".join(present)
        if len(present) == len(layers):
            words = "both" if len(layers) == 2 else "all"
        if len(layers) <= 5:
            words = f"{name}: {words}"
        entries[colour] = words
    if entries.pop(GREY, None):
        entries[GREY] = "other"
    handles = [Line2D([], [], color=colour) for colour in entries]
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderpad": 0}
    letters = ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi * 17
    one_row = sum(len(words) + 4 for words in entries.values()) <= letters
    columns = len(entries) if one_row else 2
    box = ax.legend(handles, entries.values(), ncols=columns, **place, **TIGHT)
    for text in box.get_texts():
        text.set_parse_math(False)


def _count_layers(g: Multiplex) -> int:
    check_size(len(g.layers), "a drawing of each layer", "Use g.select().", MAX_LAYERS)
    return len(g.layers)


def _positions(g: Multiplex, pos: Positions) -> Floats:
    check_drawable(g)
    pos = layout(g) if pos is None else pos
    if isinstance(pos, dict):
        pos = pd.DataFrame.from_dict(pos, orient="index")
    if isinstance(pos, pd.DataFrame):
        pos = pos.iloc[locate(pos.index.rename("node"), g.nodes)]
    xy = np.asarray(pos, dtype=float)
    if xy.shape != (len(g.nodes), 2):
        raise ValueError(f"pos needs x and y for each of {len(g.nodes)} nodes; got {xy.shape}")
    return xy


def _links(
    ax: Axes,
    xy: Floats,
    i: Ints,
    j: Ints,
    colour: str,
    directed: bool,
    *,
    scale: float = 1,
    big: bool = False,
) -> None:
    """With `big` nodes, an arrow stops sooner, so that the node does not cover its head."""
    width = scale * float(np.clip(6 / np.sqrt(len(xy)), 0.4, 2))
    if not directed:
        lines = LineCollection(list(np.stack([xy[i], xy[j]], axis=1)), color=colour, lw=width)
        ax.add_collection(lines, autolim=False)
        return
    gap, head = (8, 6) if big else (4, 4.4)
    ax.add_artist(Arrows(xy[i], xy[j], colour, width, gap, head))


def _names_fit_inside(g: Multiplex) -> bool:
    return all(len(str(label)) <= 2 for label in g.nodes)


def _nodes(ax: Axes, xy: Floats, named: Multiplex | None, scale: float = 1) -> None:
    names = [] if named is None else [str(label) for label in named.nodes]
    inside = named is not None and _names_fit_inside(named)
    size = (
        12 + 2 * max(map(len, names))
        if inside
        else scale * float(np.clip(28 / np.sqrt(len(xy)), 1.5, 8))
    )
    ax.plot(*xy.T, "o", ms=size, mfc="white", mec=INK, mew=0.8, zorder=3)
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5}
    style: dict[str, Any] = {"va": "center_baseline", "zorder": 4, "parse_math": False}
    for node, name in enumerate(names):
        if named is None or inside:
            ax.text(xy[node, 0], xy[node, 1], name, ha="center", **style)
            continue
        x, y = _free_direction(xy, named, node)
        side = "center" if abs(x) < 0.7 else "left" if x > 0 else "right"
        offset = (size / 2 + 2) * x, (size + 4) * y
        ax.annotate(name, xy[node], offset, textcoords="offset points", ha=side, bbox=box, **style)


def _free_direction(xy: Floats, g: Multiplex, node: int) -> tuple[float, float]:
    """The unit vector that halves the widest angle between the links of a node."""
    i, j = g.edges.source, g.edges.target
    dx, dy = (xy[np.append(j[i == node], i[j == node])] - xy[node]).T
    if not len(dx):
        return 0, 1
    angles = np.sort(np.arctan2(dy, dx))
    widths = np.diff(angles, append=angles[0] + 2 * np.pi)
    middle = (angles + widths / 2)[widths.argmax()]
    return np.cos(middle), np.sin(middle)


def _frame(ax: Axes, xy: Floats, margin: float) -> None:
    pad = margin * max(np.ptp(xy, axis=0).max() / 2, 1e-3)
    low, high = xy.min(axis=0) - pad, xy.max(axis=0) + pad
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()

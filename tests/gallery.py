"""Things that a drawing function may do to its axes, some of them only at some settings."""

import numpy as np
import pandas as pd
from matplotlib.patches import PathPatch
from matplotlib.path import Path

import mxlib as mx

X = np.linspace(0.1, 3, 12)
TABLE = pd.DataFrame(np.random.default_rng(0).random((20, 20)))
FLAG = Path([(1, 4), (2, 6), (1, 8), (0, 0), (1, 4), (1, 0)], [1, 2, 2, Path.CLOSEPOLY, 2, 2])
ARROWS = mx.Multiplex.from_edges([("A", "B", 1), ("B", "A", 1), ("B", "C", 2)], directed=True)


def legend(ax, **options):
    return ax.legend(loc="upper left", **options)


def restyled(ax, **style):
    ax.lines[0].set(**style)
    legend(ax)


GALLERY = {
    "nothing more": lambda ax: None,
    "limits": lambda ax: ax.set(xlim=(0, 7), ylim=(-5, 40)),
    "inverted": lambda ax: ax.invert_yaxis(),
    "labels": lambda ax: ax.set(xlabel="one", ylabel="two", title="three"),
    "other labels": lambda ax: ax.set(xlabel=r"$\sqrt{x^2}/\frac{a}{b}$", title="<b> & λ"),
    "red label": lambda ax: ax.set_xlabel("one", color="red", size=14),
    "log": lambda ax: ax.set(xscale="log", yscale="log"),
    "huge": lambda ax: ax.set(ylim=(0, 3e9)),
    "ticks": lambda ax: ax.set_xticks([0, 1, 5]),
    "named ticks": lambda ax: ax.set_xticks([0, 1, 5], ["a", "b", "c"]),
    "turned ticks": lambda ax: ax.set_xticks([0, 1, 5], ["a", "b", "c"], rotation=60, color="b"),
    "one red tick": lambda ax: ax.get_xticklabels()[2].set_color("red"),
    "long ticks": lambda ax: ax.tick_params(length=9, labelsize=13),
    "ticks on top": lambda ax: (ax.xaxis.tick_top(), ax.set_title("above")),
    "minor ticks": lambda ax: ax.minorticks_on(),
    "per cent": lambda ax: ax.yaxis.set_major_formatter("{x:.0f}%"),
    "grid": lambda ax: ax.grid(),
    "moved spine": lambda ax: ax.spines["left"].set_position(("data", 1)),
    "no axes": lambda ax: ax.set_axis_off(),
    "square": lambda ax: (ax.set_aspect(1), legend(ax)),
    "legend": legend,
    "best legend": lambda ax: (ax.plot([0, 1], [9, 8]), ax.legend()),
    "titled legend": lambda ax: legend(ax, title="key"),
    "red legend": lambda ax: legend(ax).get_texts()[0].set_color("red"),
    "moved red legend": lambda ax: (ax.set_aspect(2), legend(ax).texts[0].set_color("red")),
    "dashed legend": lambda ax: restyled(ax, ls="--", marker="s"),
    "renamed legend": lambda ax: restyled(ax, label="other"),
    "two legends": lambda ax: (ax.add_artist(legend(ax)), ax.legend(loc="lower right")),
    "bars": lambda ax: (ax.bar(X, X - 1, 0.2, label="bars", alpha=0.5), legend(ax)),
    "hatched": lambda ax: ax.barh([1, 3], [2, 1], hatch="//", fc="white", ec="k"),
    "dots": lambda ax: (ax.scatter(X, X, s=40 * X, c=X, label="dots"), legend(ax)),
    "plain dots": lambda ax: (
        ax.plot(X, X, "o", ms=14, mew=4),
        ax.plot(X, 8 - X, ".", ms=30, mew=0),
    ),
    "ringed dots": lambda ax: ax.plot(X, X, "o", ms=14, mec="k", mew=3),
    "faint dots": lambda ax: ax.plot([1, 1, 1, 2], [5, 5, 5, 5], "o", ms=30, mew=0, alpha=0.3),
    "twice": lambda ax: [ax.axvspan(1, 2, color="k", alpha=0.4) for _ in range(2)],
    "closed and continued": lambda ax: ax.add_patch(PathPatch(FLAG, fill=False, lw=4)),
    "gaps": lambda ax: ax.plot(X, np.where(X > 2, np.nan, 8 - X), "o-", mfc="none"),
    "band": lambda ax: ax.fill_between(X, X, 2 * X, alpha=0.4),
    "rules": lambda ax: (ax.vlines([1, 2], 0, 5, ls=":"), ax.axhline(3), ax.axvspan(0, 0.5)),
    "errors": lambda ax: ax.errorbar(X, X, 0.5, capsize=3),
    "note": lambda ax: ax.annotate("here", (1, 1), (1, 6), arrowprops={"arrowstyle": "->"}),
    "text": lambda ax: ax.text(1, 5, "two\nlines", rotation=30),
    "boxed text": lambda ax: ax.text(1, 5, "two\nlines", rotation=30, bbox={"fc": "yellow"}),
    "twin": lambda ax: ax.twinx().plot(X, -X),
    "inset": lambda ax: ax.inset_axes((0.1, 0.6, 0.3, 0.3)).plot(X),
    "image": lambda ax: ax.imshow(TABLE, origin="lower", interpolation="nearest"),
    "many colours": lambda ax: ax.imshow(np.random.default_rng(0).random((20, 20, 4))),
    "faint image": lambda ax: ax.imshow(TABLE, alpha=np.where(TABLE > 0.5, 0.2, 1)),
    "pale image": lambda ax: ax.imshow(TABLE, alpha=0.4),
    "pale smooth image": lambda ax: ax.imshow(TABLE, alpha=0.4, interpolation="bilinear"),
    "large image": lambda ax: ax.imshow(np.add.outer(np.arange(500), 3 * np.arange(500))),
    "mesh": lambda ax: ax.figure.colorbar(ax.pcolormesh(TABLE), ax=ax),
    "cleared": lambda ax: (ax.clear(), ax.bar(["a", "b"], [1, 2])),
    "arrows": lambda ax: mx.plot.aggregate(ARROWS, pos=mx.plot.circle(3), ax=ax, labels=True),
    "matrix": lambda ax: mx.plot.matrix(TABLE, ax=ax),
    "other matrix": lambda ax: mx.plot.matrix(TABLE - 0.5, ax=ax, label="z"),
    "small matrix": lambda ax: mx.plot.matrix(TABLE.iloc[:3, :4], ax=ax),
}


def draw(ax, what):
    ax.plot(X, X**2, label="square")
    GALLERY[what](ax)
    return what


def gallery():
    return mx.explore(draw, what=mx.Choice("What", list(GALLERY)))

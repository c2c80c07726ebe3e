"""An IPython extension for the kernels that build the site.

A figure tells the page its smallest text and its large matrices. An explorer shows a still
picture, and its frames are drawn by `finish`, once the whole chapter has run.
"""

import warnings
from base64 import b64encode
from io import BytesIO
from typing import Any

from IPython.core.pylabtools import retina_figure
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.text import Text

from mxlib.explorer import Explorer
from mxlib.plot.matrices import cells_of
from publishing import frames, widening
from publishing.pictures import EXPLORER, FIGURE

DPI = 250  # of an explorer's still picture, for print
_SHOWN: list[tuple[Explorer, frames.Probes]] = []


def load_ipython_extension(shell: Any) -> None:
    shell.config.InlineBackend.figure_formats = set()  # or its coarser picture would replace ours
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, still)
    shell.display_formatter.mimebundle_formatter.for_type(Figure, picture)


def picture(figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    facts: dict[str, Any] = {}

    def measure(_: Any) -> None:  # only during the last drawing is the figure cropped as saved
        texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        smallest = min((float(text.get_fontsize()) for text in texts), default=10)
        facts["smallest_text"] = smallest / (72 * figure.bbox.width / figure.dpi)
        facts["matrices"] = [frames.matrix(cells) for cells in cells_of(figure)]

    listener = figure.canvas.mpl_connect("draw_event", measure)
    saved = retina_figure(figure, base64=True, bbox_inches="tight")
    figure.canvas.mpl_disconnect(listener)
    return ({"image/png": saved[0], FIGURE: facts}, {"image/png": saved[1]}) if saved else ({}, {})


def still(explorer: Explorer) -> dict[str, Any]:
    file = BytesIO()
    explorer.frame(explorer.start, dpi=DPI)[0].save(file, "png")
    _SHOWN.append((explorer, frames.probe(explorer)))
    return {EXPLORER: {"number": len(_SHOWN) - 1}, "image/png": b64encode(file.getvalue()).decode()}


def finish(known: int) -> None:
    """Show the frames of all but the first `known` explorers, as they are after Run All."""
    for explorer, probes in _SHOWN:
        frames.check_nothing_changed(explorer, probes)
    for explorer, probes in _SHOWN[known:]:
        with warnings.catch_warnings(record=True) as caught:
            found = frames.draw_all(explorer, probes)
        if caught:
            raise ValueError(f"{explorer}: a warning counts as an error.\n{caught[0].message}")
        display({EXPLORER: found | {"widening": widening.faults(explorer)}}, raw=True)

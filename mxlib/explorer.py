"""An explorer: a drawing function and up to three controls.

In Jupyter it shows as ipywidgets, and every move calls the function. Because each control
has a finite list of values, a publisher can instead draw every picture in advance.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from mxlib._common import listing

if TYPE_CHECKING:
    from ipywidgets import Widget
    from PIL.Image import Image

    from mxlib._canvas import Canvas


class Control:
    """A label, the values on offer, and the one to start from (the first, unless given).

    `values` is a list, or a dict from the text to show to the value to pass.
    """

    def __init__(self, label: str, values: Iterable[Any], start: Any = None) -> None:
        self.label = label
        if isinstance(values, Mapping):
            self.texts, self.values = list(map(str, values)), list(values.values())
        else:
            self.values = [v.item() if isinstance(v, np.generic) else v for v in values]
            self.texts = list(map(_text, self.values))
        if len(self.texts) < 2 or len(set(self.texts)) < len(self.texts):
            raise ValueError(f"control {label!r} needs two or more values, all different")
        self.start = 0 if start is None else self._find(start)

    def _find(self, start: Any) -> int:
        if _text(start) in self.texts:  # so 0.3 finds 0.1 + 0.2
            return self.texts.index(_text(start))
        if start in self.values:
            return self.values.index(start)
        raise ValueError(
            f"control {self.label!r} starts at {start!r}, not in {listing(self.texts)}"
        )


def _text(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, Real) else str(value)


class Slider(Control):
    """A control whose values have an order, such as ``Slider("links", range(0, 50, 10), 20)``."""


class Choice(Control):
    """A drop-down list, such as ``Choice("layer", ["lunch", "work"])``."""


class Explorer:
    """What `explore` returns. A *setting* is the position of each control in its list."""

    def __init__(self, draw: Callable[..., str], controls: dict[str, Control]) -> None:
        if not 1 <= len(controls) <= 3:
            raise ValueError(f"an explorer has one to three controls; got {len(controls)}")
        parameters = inspect.signature(draw).parameters
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise TypeError(f"{name} must be a Slider or a Choice; got {control!r}")
            if name not in parameters:
                raise ValueError(f"the drawing function has no parameter {name!r}")
        self.draw, self.controls, self.random = draw, controls, "rng" in parameters
        self.panels = [
            name
            for name, parameter in parameters.items()
            if name not in (*controls, "rng") and parameter.default is parameter.empty
        ]
        if len(self.panels) not in (1, 2):
            raise ValueError(
                "besides its controls and rng, the drawing function must take one or two axes; "
                f"it takes {listing(self.panels) or 'none'}"
            )
        self.start = tuple(control.start for control in controls.values())

    @cached_property
    def _canvas(self) -> "Canvas":
        from mxlib._canvas import Canvas

        return Canvas(len(self.panels))

    def frame(self, setting: Iterable[int], seed: int = 0, dpi: int = 120) -> tuple["Image", str]:
        """The picture and the sentence for one setting."""
        chosen = zip(self.controls.items(), setting, strict=True)
        values = {name: control.values[at] for (name, control), at in chosen}
        if self.random:
            values["rng"] = np.random.default_rng(seed)
        picture, sentence = self._canvas.paint(
            lambda axes: self.draw(**dict(zip(self.panels, axes, strict=True)), **values), dpi
        )
        if not isinstance(sentence, str) or not sentence:
            raise TypeError("the drawing function must return a sentence about what it drew")
        return picture, sentence

    def widget(self) -> "Widget":
        """Live controls, picture and sentence."""
        from mxlib._widget import live

        return live(self)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        text = f"<Explorer: {', '.join(control.label for control in self.controls.values())}>"
        return self.widget()._repr_mimebundle_(**options) | {"text/plain": text}


def explore(draw: Callable[..., str], /, **controls: Control) -> Explorer:
    """Declare an explorer. Leave it as the last line of a cell to show it.

    `draw` takes one or two matplotlib axes, and a value for each control by name. It
    returns one sentence, in plain text, with the numbers that matter. If it also takes
    `rng`, it gets a generator with the same seed at every move, and Jupyter offers a
    button for a new sample.

    Examples
    --------
    >>> def draw(ax, power):
    ...     ax.plot(np.arange(5) ** power)
    ...     return f"The curve ends at {4**power}."
    >>> explorer = mx.explore(draw, power=mx.Slider("Power", [1, 2, 3], start=2))
    >>> explorer.frame(explorer.start)[1]
    'The curve ends at 16.'
    """
    return Explorer(draw, controls)

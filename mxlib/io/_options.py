"""The arguments of `mx.read`, which each format takes in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mxlib.io._numbers import check_decimal


@dataclass(frozen=True)
class Options:
    directed: bool | None = None
    source: str | None = None
    target: str | None = None
    layer: str | None = None
    weight: str | bool | None = None
    header: Sequence[str] | None = None
    nodes: Any = None
    node: str | None = None
    layers: Any = None
    repeats: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.directed, bool | np.bool_ | None):
            raise TypeError(f"directed must be True or False; got {self.directed!r}")
        for role in "source", "target", "layer", "weight", "node":
            name = getattr(self, role)
            if not isinstance(name, str | None) and not (role == "weight" and name is False):
                raise TypeError(
                    f"{role} must be the name of a column; got {name!r}. "
                    "If the file has no header, give it one with header="
                )
        if self.repeats not in (None, "sum", "max"):
            raise ValueError(f'repeats must be "sum" or "max"; got {self.repeats!r}')
        check_decimal(self.decimal)

    def given(self, *arguments: str) -> list[str]:
        return [argument for argument in arguments if getattr(self, argument) is not None]

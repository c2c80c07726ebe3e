"""What a fitted soft ensemble can do, and the one function that picks its engine."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from mxlib._common import Bools, Floats, Measure, Multipliers
from mxlib.constraints import Constraints
from mxlib.data.edges import Edges
from mxlib.data.multiplex import Multiplex
from mxlib.ensembles.binary.model import BinaryModel
from mxlib.ensembles.weighted.model import WeightedModel


class Model(Protocol):
    """The work behind `Canonical`. Nodes and layers are positions, in the constraints' order."""

    constraints: Constraints

    def entropy(self) -> float:
        """S, in nats."""

    def logpmf(self, g: Multiplex) -> float:
        """log P(g), for a multiplex that the constraints have aligned."""

    def mean(self) -> Floats:
        """The probability, or the mean weight, of each link, (M, N, N)."""

    def probability(self, digits: Bools) -> Floats:
        """The probability that each pair is linked in just the marked layers, (N, N)."""

    def multipliers(self) -> Multipliers:
        """The Lagrange multipliers, labelled as `Canonical.multipliers` describes."""

    def variance(self) -> float:
        """The variances of all the choices that pairs make, added up."""

    def links(self) -> float:
        """The mean number of links in a sample."""

    def samples(self, rng: np.random.Generator) -> Iterator[Edges]:
        """An endless supply of samples."""

    def means(self) -> dict[Measure, Measure]:
        """The measures whose means are known, each with the function that gives its mean."""

    def minima(self, reverse: bool) -> Floats:
        """The mean of `measures.summed_minima`, (M, M)."""


def fit_model(constraints: Constraints) -> Model:
    return WeightedModel(constraints) if constraints.fixes_strengths else BinaryModel(constraints)

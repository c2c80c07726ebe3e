"""What `compare` knows about each of the library's own measures."""

from dataclasses import dataclass

from mxlib import measures
from mxlib._common import Measure
from mxlib.data.multiplex import Multiplex


@dataclass(frozen=True)
class Statistic:
    """The defaults describe a measure that ignores weights and has to be sampled."""

    uses_weights: bool | None = False  # None if there is no telling
    minima: bool = False  # it is Σ min(w^α, w^β), whose moments have formulas
    reverse: bool = False  # w^β_ji is set against w^α_ij
    normalised: bool = False  # the sum is divided by (W^α + W^β) / 2
    of_aggregate: bool = False  # the layers are merged first
    per_node: bool = False  # it takes two layers, and has a row for each node
    omits_zeros: bool = False  # a label that a sample lacks stands for zero


A_USERS_OWN = Statistic(uses_weights=None)

STATISTICS: dict[Measure, Statistic] = {
    measures.overlap: Statistic(minima=True),
    measures.multiplexity: Statistic(True, minima=True, normalised=True),
    measures.multireciprocity: Statistic(True, minima=True, normalised=True, reverse=True),
    measures.reciprocity: Statistic(
        True, minima=True, normalised=True, reverse=True, of_aggregate=True
    ),
    measures.local_overlap: Statistic(per_node=True),
    measures.reciprocated: Statistic(True, per_node=True),
    measures.reciprocity_slopes: Statistic(True),
    measures.multilink_counts: Statistic(omits_zeros=True),
    measures.multidegrees: Statistic(omits_zeros=True),
    measures.mutual_component: Statistic(),
    Multiplex.links: Statistic(),
    Multiplex.degrees: Statistic(),
}


def statistic_of(measure: Measure) -> Statistic:
    """By identity, since a user's own callable need not be hashable."""
    return next((x for known, x in STATISTICS.items() if known is measure), A_USERS_OWN)

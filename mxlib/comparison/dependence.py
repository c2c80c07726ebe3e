"""Do two layers depend on each other, beyond having the same large nodes?

The test asks two questions. Do the links coincide? Are the shared links heavy together? For
each, `residuals` takes from every layer what the sizes of its nodes predict. If two layers are
independent, the products of their residuals r add up to zero, give or take √V:

    z = Σ r^α_ij r^β_ij / √V,    V = Σ (Var r^α_ij Var r^β_ij + Cov^α_ij Cov^β_ij).

Cov is the covariance of r_ij and r_ji: in reciprocal layers, coincidences come in twos.
"""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr, ndtri

from mxlib._common import Floats, progress, ratio
from mxlib.comparison.residuals import link_chances, weight_residuals
from mxlib.comparison.result import Outcome, Verdicts
from mxlib.comparison.tails import RARE, Alternative, check_alternative, count_pvalue
from mxlib.constraints import Constraints
from mxlib.data.edges import Edges
from mxlib.data.multiplex import Multiplex, check_multiplex, directed_edges
from mxlib.ensembles.binary.model import BinaryModel
from mxlib.ensembles.classes import Classes
from mxlib.ensembles.shared import summed_products
from mxlib.measures.overlaps import column_products

METHOD = "residual test of the links, and of the order of the weights, given the nodes' sizes"
SAME_LAYER = "a layer is not tested against itself"
NOTHING_FREE = "there is no pair of nodes that the nodes' sizes leave to chance in both layers"


def dependence(
    g: Multiplex, *, reverse: bool = False, alternative: Alternative = "two-sided"
) -> Verdicts:
    """Test every two layers for a tie that the sizes of their nodes do not explain.

    Layers may be binary or weighted, directed or not. No law of the weights is assumed: only
    their order within each layer counts, so their unit cannot matter.

    Parameters
    ----------
    reverse : bool
        Set i → j in one layer beside j → i in the other, as multireciprocity does. The
        diagonal then tests each layer's own reciprocity.
    alternative : "two-sided", "greater" or "less"
        Whether to look for any tie, or only for layers that agree, or that avoid each other.

    Returns
    -------
    Verdicts
        Layers by layers: `z_links` asks whether the links coincide, and `z_weights` whether
        the shared links are heavy together. `z` is their sum over √2, and `pvalue` goes with
        it. A part with nothing to test is NaN, such as `z_weights` of a binary layer, and `z`
        is then the other part. `table()` sets them side by side.

    Examples
    --------
    >>> two = mx.datasets.food_trade().select(["wine", "beer"])
    >>> mx.dependence(two).table().round(1)
                  z_links  z_weights     z  pvalue
    first second
    wine  beer       21.3        9.5  21.7     0.0
    """
    check_multiplex(g)
    check_alternative(alternative)
    if not isinstance(reverse, bool | np.bool_):
        raise TypeError(f"reverse must be True or False; got {reverse!r}")
    if reverse and not g.directed:
        raise ValueError("reverse=True needs directed links: an undirected link is always returned")
    like = pd.DataFrame(0.0, g.layers, g.layers)
    return Verdicts(like, residual_test(g, reverse, alternative), METHOD)


def residual_test(g: Multiplex, reverse: bool, alternative: Alternative) -> Outcome:
    """The numbers of `dependence`, as plain arrays."""
    m = len(g.layers)
    residuals = _KNOWN.get(g) or _KNOWN.setdefault(g, _Residuals(g))
    shared = residuals.over_links(residuals.linked, reverse)
    gap, expected, variance, lump = residuals.of_links(reverse, shared)
    same = np.eye(m, dtype=bool) & (not reverse)
    variance = np.where((variance > 1e-9) & ~same, variance, np.nan)
    z_links = gap / np.sqrt(variance)
    z_weights = np.where(same, np.nan, residuals.of_weights(reverse, shared))

    # Shared links can be rare, so their tail is that of a count. Before it joins the weights, it
    # is turned back into a normal score, which is no larger than z.
    count = np.maximum(expected + gap, 0) / lump, expected / lump, variance / lump**2
    tail = np.where(gap > 0, count_pvalue(*count, "greater"), count_pvalue(*count, "less"))
    score = _combined(np.sign(gap) * np.clip(-ndtri(tail), 0, np.abs(z_links)), z_weights)
    normal = {"two-sided": 2 * ndtr(-np.abs(score)), "greater": ndtr(-score), "less": ndtr(score)}
    pvalue = np.where(np.isnan(z_weights), count_pvalue(*count, alternative), normal[alternative])
    return Outcome(
        _combined(z_links, z_weights),
        np.where(np.isnan(score), np.nan, pvalue),
        reasons=np.array([NOTHING_FREE, SAME_LAYER], dtype=object)[same.astype(int)],
        rare=variance / lump**2 < RARE,
        parts={"z_links": z_links, "z_weights": z_weights},
    )


def _combined(one: Floats, other: Floats) -> Floats:
    """Two independent normal scores as one. Where either is NaN, the other stands alone."""
    return np.where(np.isnan(one + other), np.fmax(one, other), (one + other) / np.sqrt(2))


class _Residuals:
    """The residuals of every layer.

    Numbers that belong to links are held in sparse tables, with a column for each layer, and a
    row for each ordered pair (i, j) that some layer links one way or the other.
    """

    def __init__(self, g: Multiplex) -> None:
        n, m, e = len(g.nodes), len(g.layers), directed_edges(g)
        row, pairs = pd.factorize(np.append(e.source * n + e.target, e.target * n + e.source))
        self.i, self.j = np.divmod(pairs, n)
        self.back = pd.Index(pairs).get_indexer(self.j * n + self.i)  # the row of (j, i)

        def table(values: Floats) -> sparse.csr_array:
            return sparse.csr_array((values, (row[: len(values)], e.layer)), (len(pairs), m))

        self.linked = table(np.ones(len(e.layer)))
        mutual = (self.linked * self.linked[self.back]).tocsc()
        fits = BinaryModel(Constraints.of(g, degrees=True)).distributions
        self.chances, own, weights = [], [], []
        for a, links in enumerate(progress(e.split(m), "residuals")):
            fitted = fits[a].classes, fits[a].link_chance
            returned = np.bincount(self.i[mutual[:, [a]].indices], minlength=n)
            self.chances.append(link_chances(links, *fitted, returned))
            own.append(_own_reciprocity(links, *fitted, returned.sum()))
            weights.append(weight_residuals(links))
        self.own = np.transpose(own)
        self.left, self.scaled = (table(np.concatenate(x)) for x in zip(*weights, strict=True))

    def of_links(self, reverse: bool, shared: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Σ r^α r^β for r = a - mean, the shared links expected, the variance, and the lump.

        The lump is the number of shared links that one coincidence brings: between 1 and 2.
        """
        classes, *tables = zip(*self.chances, strict=True)
        sums = (summed_products(classes, x, [t.T for t in x] if reverse else x) for x in tables)
        expected, alone, in_twos = ((x + x.T) / 2 for x in sums)
        # Multiply out (a - mean)(a - mean), so that only the last term needs the unlinked pairs.
        i, j = (self.j, self.i) if reverse else (self.i, self.j)
        at_links = (x.mean[x.classes.label[i], x.classes.label[j]] for x in self.chances)
        mixed = np.array([mean @ self.linked for mean in at_links])
        gap = shared - (mixed + mixed.T) + expected
        for table, own in zip((gap, expected, alone, in_twos), self.own, strict=True):
            np.fill_diagonal(table, own)
        lump = 1 + np.maximum(in_twos, 0) / np.maximum(alone, 1e-300)
        return gap, np.maximum(expected, alone), alone + in_twos, lump

    def of_weights(self, reverse: bool, shared: Floats) -> Floats:
        """z for the weights. The residuals' own squares say how far their sum may stray."""
        alone = self.over_links(self.left * self.left, reverse)
        in_twos = self.over_links(self.left * self.left[self.back], reverse)
        variance = alone + np.maximum(in_twos, 0)
        # A fit shrinks the residuals of a node, and also ties them together. The ties add to the
        # variance as far as two layers have the same links, and then undo half of the shrinking.
        links = np.maximum(self.linked.sum(axis=0), 1)
        alike = shared / np.sqrt(np.outer(links, links))
        undone = ratio(self.over_links(self.scaled * self.scaled, reverse), alone)
        return self.over_links(self.left, reverse) / np.sqrt(variance * (1 + alike * (undone - 1)))

    def over_links(self, table: sparse.csr_array, reverse: bool) -> Floats:
        """Σ x^α_ij x^β_ij for every two layers, or with `reverse` Σ x^α_ij x^β_ji."""
        total = column_products(table, table[self.back] if reverse else table)
        return (total + total.T) / 2  # the two differ by rounding


def _own_reciprocity(links: Edges, classes: Classes, p: Floats, mutual: float) -> list[float]:
    """The same sums for a layer and its own reverse. There, every coincidence counts twice."""
    x, pairs = link_chances(links, classes, p, returned=None), classes.ordered_pairs()
    expected, variance = (float(np.vdot(pairs, t * t.T)) for t in (x.mean, x.variance))
    back = x.mean[classes.label[links.target], classes.label[links.source]].sum()
    return [mutual - 2 * back + expected, expected, variance, variance]


# The residuals take most of the time, and serve both directions. They go when their multiplex does.
_KNOWN: WeakKeyDictionary[Multiplex, _Residuals] = WeakKeyDictionary()

"""Compare any measure with a null model by drawing samples."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mxlib import measures
from mxlib._common import Floats, progress
from mxlib._ensemble import Ensemble
from mxlib._significance import Alternative
from mxlib.canonical import Canonical
from mxlib.multiplex import Multiplex

INNER = 10, 60  # samples from each refitted null: at first, and if their noise hides the gaps


class Verdict(NamedTuple):
    expected: Floats
    z: Floats
    pvalue: Floats


def as_array(value: Any) -> Floats:
    """What a measure returned, as plain numbers."""
    if value is not None:  # which NumPy would take for NaN
        with suppress(TypeError, ValueError):
            return np.asarray(value, dtype=float)
    raise TypeError(f"the measure must return numbers; got {value!r}")


def as_numbers(
    measure: Callable[[Multiplex], Any], data: Multiplex, observed: Any
) -> Callable[[Multiplex], Floats]:
    """The measure as a function that returns plain arrays, lined up with its value on the data.

    A sample gets the labels and attributes of the data, which a stated null may not know.
    """
    absent_is_zero = measure in (measures.multilink_counts, measures.multidegrees)

    def numbers(sample: Multiplex) -> Floats:
        value = measure(data._with_links_of(sample))
        if isinstance(observed, pd.Series | pd.DataFrame) and isinstance(value, type(observed)):
            for axis, labels in enumerate(observed.axes):
                if not labels.equals(value.axes[axis]):
                    if not absent_is_zero and not labels.isin(value.axes[axis]).all():
                        raise ValueError("the measure must give the same labels for every sample")
                    value = value.reindex(labels, axis=axis, fill_value=0)
        array = as_array(value)
        if array.shape != np.shape(observed):
            raise ValueError("the measure must return numbers of one shape for every multiplex")
        return array

    return numbers


def plain(
    seen: Floats,
    measure: Callable[[Multiplex], Floats],
    null: Ensemble,
    size: int,
    alternative: Alternative,
    rng: np.random.Generator,
) -> Verdict:
    """Rank the data among samples. This is exact for a hard null, or one not fitted to them."""
    values = np.array([measure(h) for h in null.stream(size, rng=rng)])
    mean, spread = values.mean(axis=0), values.std(axis=0, ddof=1)
    varies = spread > 1e-9 * np.abs(mean)
    z = (seen - mean) / np.where(varies, spread, np.nan)
    stuck = ~varies & np.isclose(seen, mean, rtol=1e-9, atol=0)
    return Verdict(mean, z, np.where(stuck, np.nan, _rank(seen, values, alternative)))


def with_refits(
    seen: Floats,
    measure: Callable[[Multiplex], Floats],
    null: Canonical,
    size: int,
    alternative: Alternative,
    rng: np.random.Generator,
) -> Verdict:
    """Treat each sample as the data were treated: fit a null to it, and subtract that null's mean.

    Those means come from a few samples each. Their noise is measured, and taken out of the
    variance. If nothing is left, then the null fixes the measure, and there is no verdict.

    A fit takes some of the randomness out of every link, so samples of a fitted null stray less
    than the data did. The refits show by what factor. It is undone twice, since what a fit
    leaves of a measure is mostly a matter of two links at a time.
    """
    for inner in INNER:
        values, gaps, noise, shrinkage = _refit(measure, null, size, inner, rng)
        variance = gaps.var(axis=0, ddof=1) - noise
        if not (variance < 2 * noise).any():
            break
    values += [measure(h) for h in null.stream(4 * size, rng=rng)]
    mean, centre = np.mean(values, axis=0), gaps.mean(axis=0)
    beyond_noise = variance > 4 * noise * np.sqrt(2 / size) + (1e-9 * mean) ** 2
    variance = variance / shrinkage**2 + np.var(values, axis=0) / len(values)
    variance, gaps = np.where(beyond_noise, variance, np.nan), centre + (gaps - centre) / shrinkage
    z = (seen - mean - centre) / np.sqrt(variance)
    never_seen = (np.ptp(values, axis=0) == 0) & ~np.isclose(seen, mean, rtol=1e-9, atol=0)
    pvalue = _rank(seen - mean, gaps, alternative)
    return Verdict(mean, z, np.where(beyond_noise | never_seen, pvalue, np.nan))


def _refit(
    measure: Callable[[Multiplex], Floats],
    null: Canonical,
    size: int,
    inner: int,
    rng: np.random.Generator,
) -> tuple[list[Floats], Floats, Floats, float]:
    """Samples' values, their gaps from their own nulls, the noise in a gap, and the shrinkage."""
    values, gaps, noises, variances = [], [], [], []
    for _ in progress(range(size), "refit"):
        h = null.sample(rng=rng)
        own = Canonical(null.constraints.refit(h))
        others = [measure(x) for x in own.stream(inner, rng=rng)]
        values.append(measure(h))
        gaps.append(values[-1] - np.mean(others, axis=0))
        noises.append(np.var(others, axis=0, ddof=1) / inner)
        variances.append(own.model.variance())
    shrinkage = np.mean(variances) / null.model.variance() if any(variances) else 1
    return values, np.array(gaps), np.mean(noises, axis=0), min(float(shrinkage), 1)


def _rank(seen: Floats, values: Floats, alternative: Alternative) -> Floats:
    """The share of values at least as extreme as the one seen, which counts itself among them."""
    pool = np.concatenate([[seen], values])
    gap = pool - pool.mean(axis=0)
    score = {"two-sided": np.abs(gap), "greater": gap, "less": -gap}[alternative]
    share = (score >= score[0] - 1e-9 * np.abs(score[0])).mean(axis=0)
    return np.where(np.isfinite(pool).all(axis=0), share, np.nan)

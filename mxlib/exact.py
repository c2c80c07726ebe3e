"""Small ensembles by brute force: list every multiplex, and add up.

Nothing here uses the formulas behind `Canonical` and `Microcanonical`, so it can
check them. There are 2^(M N (N - 1) / 2) multiplexes, which limits it to toys.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, logsumexp, softmax

from mxlib._common import Floats, whole_number
from mxlib.constraints import Constraints, check_constraints

MAX_BITS = 20


def multiplexes(n: int, layers: int) -> np.ndarray:
    """Every undirected multiplex, as an array of shape (count, layers, n, n).

    They come in the order of binary numbers whose digits are the possible links, the
    first layer's first. So a list of probabilities in this order, reshaped to one axis
    for each layer, is the joint distribution of the layers.

    >>> mx.exact.multiplexes(3, 2).shape
    (64, 2, 3, 3)
    """
    n, layers = whole_number(n, "n", least=1), whole_number(layers, "layers", least=1)
    bits = layers * n * (n - 1) // 2
    if bits > MAX_BITS:
        raise ValueError(
            f"{n} nodes and {layers} layers make 2^{bits} multiplexes; the limit is "
            f"2^{MAX_BITS}. Use Canonical or Microcanonical, which need no list"
        )
    digits = (np.arange(2**bits)[:, None] >> np.arange(bits)[::-1]) & 1
    i, j = np.triu_indices(n, 1)
    a = np.zeros((2**bits, layers, n, n), dtype=np.int16)
    a[:, :, i, j] = a[:, :, j, i] = digits.reshape(2**bits, layers, len(i))
    return a


def entropy(p: ArrayLike) -> float:
    """S = -Σ p log p of a list of probabilities, in nats (B6).

    >>> round(mx.exact.entropy([0.5, 0.5, 0]), 4)
    0.6931
    """
    p = np.asarray(p, dtype=float)
    if (p < 0).any() or not np.isclose(p.sum(), 1):
        raise ValueError(
            f"probabilities must not be negative, and must add up to 1; these add up to {p.sum()}"
        )
    return float(entr(p).sum())


def members(constraints: Constraints) -> np.ndarray:
    """The multiplexes that meet the constraints exactly, as (count, layers, n, n).

    >>> len(mx.exact.members(mx.Constraints(n=3, multilinks={"10": 1, "11": 1})))
    6
    """
    a, miss = _misses(constraints)
    return a[(miss == 0).all(axis=1)]


def canonical(constraints: Constraints) -> Floats:
    """The probability (B14) of each of `multiplexes(n, layers)` in the soft ensemble.

    >>> mx.exact.canonical(mx.Constraints(n=2, links=[0.25])).round(6).tolist()
    [0.75, 0.25]
    """
    _, miss = _misses(constraints)
    multipliers = np.zeros(miss.shape[1])
    for _ in range(200):
        p = softmax(-miss @ multipliers)
        mean = p @ miss
        if np.abs(mean).max() < 1e-11:
            return p
        covariance = (miss.T * p) @ miss - np.outer(mean, mean)
        step = np.linalg.lstsq(covariance, mean, rcond=1e-14)[0]
        while logsumexp(-miss @ (multipliers + step)) > logsumexp(-miss @ multipliers) + 1e-13:
            step /= 2
        multipliers += step
    raise ValueError("no distribution was found that meets these constraints")


def _misses(constraints: Constraints) -> tuple[np.ndarray, Floats]:
    """Every multiplex, and its F_μ - C_μ with a column for each constraint."""
    check_constraints(constraints)
    if constraints.directed:
        raise ValueError("only undirected multiplexes are listed; Canonical takes directed")
    n = len(constraints.nodes)
    a = multiplexes(n, len(constraints.layers))
    i, j = np.triu_indices(n, 1)
    links, columns = a[:, :, i, j] == 1, []
    unlisted = links.any(axis=1)
    for part in constraints.parts:
        low, high = np.sort([part.block[i], part.block[j]], axis=0)
        for t, digits in enumerate(part.digits):
            looked_at = digits | (constraints.per == "multilink")
            has = (links == digits[:, None])[:, looked_at].all(axis=1)
            unlisted &= ~has
            for q, r in zip(*np.triu_indices(len(part.blocks)), strict=True):
                columns.append(has[:, (low == q) & (high == r)].sum(axis=1) - part.links[q, r, t])
            for node, k in enumerate([] if part.degrees is None else part.degrees[:, t]):
                columns.append(has[:, (i == node) | (j == node)].sum(axis=1) - k)
    return a, np.column_stack([*columns, unlisted.sum(axis=1)]).astype(float)

"""A first guess at the multipliers of degrees. It saves the solver steps, and changes no result."""

import numpy as np

from mxlib._common import Bools, Floats
from mxlib.constraints.part import IN, OUT, Part
from mxlib.ensembles.binary.distribution import NO_LINK
from mxlib.ensembles.binary.solver import TOLERANCE
from mxlib.ensembles.classes import Classes

ROUNDS = 30
MAX_WORK = 10**9  # multiplications in one round


def first_guess(part: Part, classes: Classes, counted: Bools, allowed: Bools | None) -> Floats:
    """Start from the sparse limit, which in a single block is Chung–Lu: p = k_i k_j / 2L.

    `allowed` marks the options of every two classes, if they have been tabulated.
    """
    example, stubs = classes.member(np.arange(len(classes))), part.stubs()
    k, in_block = np.asarray(part.degrees)[example], stubs.sum(axis=1)
    c, t = np.nonzero(k)
    if len(part.blocks) > 1:
        return -np.log(np.append(k[c, t] / in_block[part.block[example[c]], t], stubs[counted]))
    x = (k / np.sqrt(np.where(in_block > 0, in_block, 1))).T.copy()
    if len(k) ** 2 * (k.shape[1] + 10) < MAX_WORK:
        wanted, pairs = classes.size * k.T, classes.ordered_pairs()
        if part.ordered and allowed is not None:  # leave out the links that are certain
            certain = pairs * ~allowed[NO_LINK]
            wanted = wanted - [certain.sum(axis=1), certain.sum(axis=0)]
            pairs *= allowed[OUT] & allowed[NO_LINK]
        x = _improved(x, wanted, pairs, part)
    return -np.log(x[t, c])


def _improved(x: Floats, wanted: Floats, pairs: Floats, part: Part) -> Floats:
    """Correct each x = exp(-λ) by how far its class misses its stubs, for as long as that pays.

    A pair has a kind of link with probability x_i x_j / z_ij, so one table of 1/z serves every
    kind. That makes a round far cheaper than a Newton step, and if links are sparse as good.
    Forced pairs slow it to a crawl, and so are left to the solver, which recognises them.
    Arrays have a row for each kind, and a column for each class.
    """
    mirror, absent, before = part.mirror, wanted == 0, np.inf

    def over_partners(table: Floats, values: Floats) -> Floats:
        """values_i Σ_j table_ij values_j, with each kind at i meeting its mirror at j."""
        if part.ordered:
            return values * [table @ values[IN], values[OUT] @ table]
        return values * (values[mirror] @ table)

    z, table = np.empty((2, *pairs.shape))
    for _ in range(ROUNDS):
        np.matmul(x.T * [1, 0] if part.ordered else x.T, x[mirror], out=z)
        z += 1
        got = over_partners(np.divide(pairs, z, out=table), x)
        if (got + absent <= 0).any():  # a node has no possible partner, as the solver will say
            break
        miss = np.log((wanted + absent) / (got + absent))
        error = np.vdot(wanted, np.abs(miss))
        if error > 0.7 * before or np.abs(miss).max() < TOLERANCE / 2:
            break
        table /= z
        variance = np.maximum(got - over_partners(table, x * x), 1e-3 * got) + absent
        step = miss * got / variance
        if part.ordered:  # senders and receivers allow in turn for what the others will do
            (out, into), share = step, x / variance
            for _ in range(3):
                into = step[IN] - share[IN] * ((x[OUT] * out) @ table)
                out = step[OUT] - share[OUT] * (table @ (x[IN] * into))
            step = np.array([out, into])
        else:  # both ends of a link would correct an error in the total, so let each do half
            weight = variance * ~absent
            step -= (np.vecdot(weight, step) / (2 * weight.sum(axis=1) + 1e-300))[:, None]
        x, before = x * np.exp(step.clip(-1.5, 1.5)), error
    return x

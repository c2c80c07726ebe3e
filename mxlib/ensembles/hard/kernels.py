"""The inner loops. Each step depends on the one before, so NumPy cannot do them; numba does."""

from collections.abc import Callable

import numpy as np
from numba import njit

from mxlib._common import Floats, Ints
from mxlib.ensembles.hard.prefetch import prefetch

# How many links each pair of nodes has is kept in a `table`. For few nodes that is an
# N × N array. For many it is a hash table that holds each link's pair as a key, and is probed
# linearly. Its length is then a power of two, and never N².

EMPTY = -1
AHEAD = 12  # steps by which memory is asked for early


def compiled(function: Callable) -> Callable:
    """Keep the machine code on disk, if there is a folder that numba may write to."""
    try:
        return njit(cache=True)(function)
    except RuntimeError:  # a read-only install, and no writable home
        return njit(function)


@njit(inline="always")
def _key(i: int, j: int, n: int) -> int:
    return min(i, j) * n + max(i, j)


@njit(inline="always")
def _loop(i: int, j: int, offset: int) -> bool:
    return abs(i - j) == offset


@njit(inline="always")
def _home(table: Ints, key: int) -> int:
    return (key * 0x2545F4914F6CDD1D >> 32) & (len(table) - 1)


@njit(inline="always")
def _links(table: Ints, key: int, n: int) -> int:
    if len(table) == n * n:
        return table[key]
    at, found = _home(table, key), 0
    while table[at] != EMPTY:
        found += table[at] == key
        at = (at + 1) & (len(table) - 1)
    return found


@njit(inline="always")
def _add(table: Ints, key: int, n: int) -> None:
    if len(table) == n * n:
        table[key] += 1
        return
    at = _home(table, key)
    while table[at] != EMPTY:
        at = (at + 1) & (len(table) - 1)
    table[at] = key


@njit(inline="always")
def _remove(table: Ints, key: int, n: int) -> None:
    if len(table) == n * n:
        table[key] -= 1
        return
    hole, mask = _home(table, key), len(table) - 1
    while table[hole] != key:
        hole = (hole + 1) & mask
    at = (hole + 1) & mask
    while table[at] != EMPTY:  # close the gap, so that later keys can still be found
        if (at - _home(table, table[at])) & mask >= (at - hole) & mask:
            table[hole], hole = table[at], at
        at = (at + 1) & mask
    table[hole] = EMPTY


@compiled
def fill(table: Ints, ends: np.ndarray, n: int, offset: int) -> int:
    """Enter links, given as pairs of successive stubs. Return the number of defects."""
    table[:] = 0 if len(table) == n * n else EMPTY
    defects = 0
    for s in range(0, len(ends), 2):
        key = _key(ends[s], ends[s + 1], n)
        defects += _loop(ends[s], ends[s + 1], offset) or _links(table, key, n) > 0
        _add(table, key, n)
    return defects


@njit(inline="always")
def _propose(state: tuple, proposals: Ints, count: int, rng: np.random.Generator) -> None:
    """Pick a slot, then one of its sort, `count` times."""
    _, sort, first, peers, _, _, _ = state
    for k in range(count):
        s = proposals[k, 0] = int(rng.random() * len(peers))
        if len(first) == 2:  # one sort
            proposals[k, 1] = int(rng.random() * len(peers))
        else:
            low, high = first[sort[s]], first[sort[s] + 1]
            proposals[k, 1] = peers[low + int(rng.random() * (high - low))]


@njit(inline="always")
def _look_ahead(node: Ints, table: Ints, n: int, s: int, t: int) -> None:
    """Ask for the entries of the table that an exchange of the slots s and t will need."""
    for i in (node[s], node[t]):
        for j in (node[s ^ 1], node[t ^ 1]):
            home = _home(table, _key(i, j, n))
            prefetch(table, home)
            prefetch(table, home + 2)  # a search runs on, at times into the next line of cache


@compiled
def exchange(
    state: tuple, defects: int, beta: float, steps: int, wanted: int, rng: np.random.Generator
) -> tuple[int, int, int]:
    """Try exchanges until `wanted` steps have ended with no defect, or `steps` are used up.

    Return the defects at the end, the number of steps without one, and the steps used.
    """
    node, _, _, _, table, n, offset = state
    valid, odds = 0, np.exp(-beta)
    # Steps are proposed a batch at a time, so that we can look ahead. Those left over are wasted.
    batch = 32 if len(node) < 50_000 else 2048
    proposals, k = np.zeros((batch + 2 * AHEAD, 2), dtype=np.int64), batch
    for step in range(steps):
        if k == batch:
            _propose(state, proposals, min(batch, steps - step), rng)
            k = 0
        if len(table) != n * n:  # first fetch a step's nodes, and later what they lead to
            prefetch(node, proposals[k + 2 * AHEAD, 0])
            prefetch(node, proposals[k + 2 * AHEAD, 1])
            _look_ahead(node, table, n, proposals[k + AHEAD, 0], proposals[k + AHEAD, 1])
        s, t = proposals[k, 0], proposals[k, 1]
        k += 1
        a, b, c, d = node[s], node[s ^ 1], node[t], node[t ^ 1]  # a–b, c–d become c–b, a–d
        if s // 2 != t // 2 and a != c:
            ab, cd, cb, ad = _key(a, b, n), _key(c, d, n), _key(c, b, n), _key(a, d, n)
            change = 0
            if b != d:  # else the same two links just trade places; | is quicker here than `or`
                change += _loop(c, b, offset) | (_links(table, cb, n) > 0)
                change += _loop(a, d, offset) | (cb == ad) | (_links(table, ad, n) > 0)
                if defects:
                    change -= _loop(a, b, offset) | (_links(table, ab, n) > 1)
                    change -= _loop(c, d, offset) | (_links(table, cd, n) > 1 + (ab == cd))
            if change <= 0 or rng.random() < (odds if change == 1 else odds * odds):
                node[s], node[t], defects = c, a, defects + change
                _remove(table, ab, n)
                _remove(table, cd, n)
                _add(table, cb, n)
                _add(table, ad, n)
        valid += defects == 0
        if valid == wanted:
            return defects, valid, step + 1
    return defects, valid, steps


@compiled
def trade(node: np.ndarray, kind: Ints, n: int, trades: int, rng: np.random.Generator) -> None:
    """Let two nodes a and c trade partners, keeping every degree, `trades` times over.

    If j and k are tied to a and c by the same two kinds of stub, but the other way round, then
    both change sides. `kind` is that of each slot, with a last entry for no link.
    """
    slot = np.full((n, n), EMPTY)  # the one that holds i, in the link between i and j
    for s in range(len(node)):
        slot[node[s], node[s ^ 1]] = s
    waiting = np.empty((kind[EMPTY] + 1, kind[EMPTY] + 1), dtype=np.int64)
    for _ in range(trades):
        a, c, first = int(rng.random() * n), int(rng.random() * n), int(rng.random() * n)
        waiting[:] = EMPTY
        for at in range(n):
            j = (first + at) % n
            one, other = kind[slot[a, j]], kind[slot[c, j]]
            if one == other or j in (a, c):
                continue
            # Who is matched with whom must not depend on the sides, or the move has no way back.
            both = min(one, other), max(one, other)
            k, waiting[both] = waiting[both], (j if waiting[both] == EMPTY else EMPTY)
            if k != EMPTY and kind[slot[a, k]] == other and rng.random() < 0.75:
                for i in (j, k):
                    slot[a, i], slot[c, i] = slot[c, i], slot[a, i]
                    slot[i, a], slot[i, c] = slot[i, c], slot[i, a]
    for i, j in np.ndindex(n, n):
        if slot[i, j] != EMPTY:
            node[slot[i, j]] = i


@compiled
def anneal(
    state: tuple, defects: int, betas: Floats, rng: np.random.Generator
) -> tuple[int, float]:
    """Take a quarter of a sweep at each β. Return the defects at the end and the log-weight."""
    log_weight, steps = 0.0, len(state[3]) // 4 + 1
    for t in range(1, len(betas)):
        log_weight -= (betas[t] - betas[t - 1]) * defects
        defects = exchange(state, defects, betas[t], steps, -1, rng)[0]
    return defects, log_weight


@compiled
def tune(state: tuple, defects: int, sweeps: int, rng: np.random.Generator) -> Floats:
    """After each sweep, nudge β towards two defects. Return the values that it took."""
    slots = len(state[3])
    betas = np.full(sweeps + 1, np.log(slots))
    for t in range(sweeps):
        defects = exchange(state, defects, betas[t], slots, -1, rng)[0]
        betas[t + 1] = max(0, betas[t] + 0.01 * (min(defects, 4) - 2))
    return betas


@compiled
def build(degrees: Ints, p: Floats, later: Floats, rng: np.random.Generator) -> float:
    """Build one graph node by node. Return -log of its probability, or -inf at a dead end.

    `later[i, j, r + 1]` is the soft probability that j has r links to nodes after i.
    """
    n, unmet, log_weight = len(degrees), degrees.copy(), 0.0
    take, reach = np.zeros(n), np.zeros((n + 1, degrees.max() + 2))
    for i in range(n):
        # reach[j, r + 1] is the chance that tosses for j, j + 1, ... give i exactly r links.
        reach[n], reach[n, 1] = 0, 1
        for j in range(n - 1, i, -1):
            yes, no = p[i, j] * later[i, j, unmet[j]], (1 - p[i, j]) * later[i, j, unmet[j] + 1]
            if yes + no == 0:
                return -np.inf
            take[j], skip = yes / (yes + no), no / (yes + no)
            for r in range(1, unmet[i] + 2):
                reach[j, r] = take[j] * reach[j + 1, r - 1] + skip * reach[j + 1, r]
        if reach[i + 1, unmet[i] + 1] == 0:
            return -np.inf
        for j in range(i + 1, n):
            chance = take[j] * reach[j + 1, unmet[i]] / reach[j, unmet[i] + 1]
            linked = rng.random() < chance
            log_weight -= np.log(chance if linked else 1 - chance)
            unmet[i] -= linked
            unmet[j] -= linked
    return log_weight

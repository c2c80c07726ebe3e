"""The jobs that `mxlib` is timed on."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mxlib as mx
from benchmarks.timing import Figures, main, seconds
from benchmarks.workloads import (
    airlines,
    powerlaw_degrees,
    sparse_directed,
    sparse_graph,
    trade_multiplex,
)


def _multiplex(n: int, rows: np.ndarray, directed: bool = True) -> mx.Multiplex:
    table = pd.DataFrame(rows, columns=["source", "target", "layer"])
    return mx.Multiplex.from_edges(table, nodes=range(n), directed=directed)


def compile_loops() -> None:
    """Run each of numba's loops once."""
    for fixed in (
        mx.Constraints(degrees=[[1] * 4]),
        mx.Constraints(multidegrees={"11": [1] * 4, "01": [1] * 4}),
    ):
        hard = mx.Microcanonical(fixed)
        hard.sample(rng=0)
        hard.entropy(exact=False, rng=0)


def degrees(n: str, multipliers: str) -> Figures:
    k = powerlaw_degrees(int(n))
    soft = mx.Canonical(mx.Constraints(degrees=[k]))
    np.save(multipliers, np.ravel(pd.DataFrame(soft.multipliers)))
    return {
        "fit": seconds(lambda: mx.Canonical(mx.Constraints(degrees=[k]))),
        "entropy": seconds(soft.entropy),
        "sample": seconds(lambda: soft.sample(rng=0)),
        "links": k.sum() / 2,
    }


def aarhus() -> Figures:
    g = mx.datasets.aarhus()
    families: list[dict[str, Any]] = [{"degree_correlations": True}] + [
        {"per": per, "degrees": degrees, "blocks": blocks}
        for per, degrees, blocks in product(["layer", "multilink"], [False, True], [None, "group"])
    ]
    fixed = [mx.Constraints.of(g, **options) for options in families]
    return {"seconds": max(seconds(partial(mx.Canonical, x)) for x in fixed)}


def aarhus_count() -> Figures:
    """Degrees with groups, the slowest family in the first release. An error is itself rough."""
    fixed = mx.Constraints.of(mx.datasets.aarhus(), degrees=True, blocks="group")
    errors: list[float] = []
    compile_loops()

    def count() -> None:
        errors.extend(mx.Microcanonical(fixed).entropy(rng=seed).error for seed in range(4))

    return {"seconds": seconds(count, repeats=1) / 4, "error": np.mean(np.square(errors)) ** 0.5}


def swaps(links: str) -> Figures:
    """Ten trials for each link. The rate is for `sample`, with the building of its result."""
    n, edges = sparse_graph(int(links))
    table = pd.DataFrame({"source": edges[:, 0], "target": edges[:, 1], "layer": 0})
    g = mx.Multiplex.from_edges(table, nodes=range(n), directed=False)
    fixed, trials = mx.Constraints.of(g, degrees=True), 10 * int(links)
    compile_loops()
    first = seconds(lambda: mx.Microcanonical(fixed).sample(rng=0), repeats=1)
    stream = mx.Microcanonical(fixed, spacing=trials).stream(4, rng=0)
    next(stream)
    return {"per_second": trials / seconds(lambda: next(stream)), "first sample": first}


def trade(n: str, m: str) -> Figures:
    w = mx.Multiplex.from_arrays(trade_multiplex(int(n), int(m)), directed=True)

    def compare() -> None:
        for g, measure in product([w.binary(), w], [mx.multiplexity, mx.multireciprocity]):
            mx.compare(g, measure).table()

    repeats = 3 if int(n) < 300 else 1
    return {
        "binary": seconds(lambda: mx.Canonical(mx.Constraints.of(w, degrees=True)), repeats),
        "weighted": seconds(lambda: mx.Canonical(mx.Constraints.of(w, strengths=True)), repeats),
        "compare": seconds(compare, repeats=1),
        "links": len(w.edges.layer),
    }


def verdict(name: str, seed: str = "0") -> Figures:
    """The whole default table of multiplexity."""
    g = {
        "airlines": lambda: _multiplex(*airlines(seed=int(seed))),
        "sparse": lambda: _multiplex(*sparse_directed(20_000, seed=int(seed))),
        "undirected": lambda: _multiplex(*sparse_directed(500, 300, 2, int(seed))).undirected(),
    }[name]()
    return {"seconds": seconds(lambda: mx.compare(g, mx.multiplexity).table(), repeats=1)}


def enhanced(file: str) -> Figures:
    """All the food layers, and wine alone, which is saved for the peer."""
    food = mx.datasets.food_trade()
    np.save(file, food.select("wine").to_numpy()[0])

    def fit(g: mx.Multiplex) -> float:
        return seconds(lambda: mx.Canonical(mx.Constraints.of(g, degrees=True, strengths=True)), 2)

    return {"all": fit(food), "wine": fit(food.select("wine"))}


def own_measure(name: str) -> Figures:
    def triangles(g: mx.Multiplex) -> float:
        a = g.aggregate().to_numpy()[0].astype(float)
        return np.vdot(a @ a, a) / 6

    g = getattr(mx.datasets, name)()
    compile_loops()
    return {"seconds": seconds(lambda: mx.compare(g, triangles, rng=0).table(), repeats=1)}


def minimal(n: str) -> Figures:
    g = mx.Multiplex.from_arrays(trade_multiplex(int(n), 2) > 0, directed=True)
    return {"seconds": seconds(lambda: mx.MinimalModel(g, 0, 1), repeats=1)}


def layout(n: str) -> Figures:
    g, place = _multiplex(*sparse_directed(int(n), mean=2)).undirected(), mx.plot.layout
    return {"seconds": seconds(lambda: place(g), repeats=1)}


def reading(links: str, file: str) -> Figures:
    rng, (_, edges) = np.random.default_rng(0), sparse_graph(int(links))
    table = pd.DataFrame(np.char.add("node ", edges.astype(str)), columns=["source", "target"])
    table["layer"] = rng.choice(["work", "lunch", "leisure"], len(table))
    table["weight"] = rng.integers(1, 1000, len(table))
    table.to_csv(file, index=False)
    del table
    readers = lambda: mx.read(Path(file), directed=True), lambda: pd.read_csv(file)
    # They take turns, so that a busy moment slows both.
    ours, pandas = np.min([[seconds(read, 1) for read in readers] for _ in range(7)], axis=0)
    return {"seconds": ours, "pandas": pandas}


if __name__ == "__main__":
    main(globals())

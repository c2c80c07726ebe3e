"""The estimators and the sampler, on real data and over many seeds."""

import numpy as np
import pytest

import mxlib as mx
from support import REAL, SMALL, WITH_DEGREES, constraints, small_case

pytestmark = pytest.mark.slow

AARHUS = REAL["aarhus"]
LOG_Z = AARHUS["log_Z_annealed"] | {
    "layer_degrees": {
        name: [x["log_Z_degrees"], x["log_Z_standard_error"]]
        for name, x in AARHUS["layers"].items()
    }
}


def test_errors_are_honest_over_many_seeds():
    cases = [
        small_case(name, family)[1:] for name in SMALL["undirected"] for family in WITH_DEGREES
    ]
    cases = [(fixed, reference["log_Z"]) for fixed, reference in cases]
    for case in SMALL["degree_sequences"].values():
        if case["log_count"] is not None:
            cases.append((mx.Constraints(degrees=[case["degrees"]]), case["log_count"]))
    misses, z = [], []
    for at, (fixed, log_z) in enumerate(cases):
        hard = mx.Microcanonical(fixed)
        for seed in range(15):
            found = hard.entropy(exact=False, rng=np.random.default_rng([at, seed]))
            misses.append(abs(found.value - log_z))
            z += [(found.value - log_z) / found.error] if found.error else []
    print(
        f"\n{len(z)} estimates: worst {max(misses):.3f} nat, "
        f"z {np.mean(z):+.2f} ± {np.std(z):.2f}, worst {np.abs(z).max():.1f}"
    )
    assert max(misses) < 0.1 and np.abs(z).max() < 4
    assert abs(np.mean(z)) < 0.2 and 0.8 < np.std(z) < 1.2


@pytest.mark.parametrize("family", WITH_DEGREES)
def test_aarhus_counts(family):
    reference = LOG_Z[family]
    values, errors = np.transpose(
        list(reference.values()) if isinstance(reference, dict) else [reference]
    )
    found = mx.Microcanonical(constraints(mx.datasets.aarhus(), family, "group")).entropy(rng=0)
    print(f"\n{family}: {found:.2f} against {values.sum():.2f} ± {np.linalg.norm(errors):.2f}")
    assert found.error < (0.1 if family == "layer_degrees" else 0.5)
    assert abs(found.value - values.sum()) < 4 * np.linalg.norm([found.error, *errors])


@pytest.mark.parametrize("family", WITH_DEGREES)
def test_aarhus_chains_from_different_starts_agree(family):
    g, draws = mx.datasets.aarhus(), 150
    fixed = constraints(g, family, "group")
    first = mx.Microcanonical(fixed).sample(draws, rng=0)
    second = mx.Microcanonical(fixed.refit(first[-1])).sample(draws, rng=1)
    assert all(map(fixed.met_by, first[:10] + second[:10]))
    p, q = (np.mean([h.to_numpy() for h in samples], axis=0) for samples in (first, second))
    spread = (p + q) * (2 - p - q) / 2 / draws
    z = ((p - q) / np.sqrt(np.where(spread > 0, spread, 1)))[np.minimum(p + q, 2 - p - q) > 0.1]
    print(
        f"\n{family}: links differ by {z.std():.2f} standard errors, at worst {np.abs(z).max():.1f}"
    )
    assert 0.85 < z.std() < 1.15 and np.abs(z).max() < 5


@pytest.mark.parametrize("product", ["wine", "wheat"])
def test_dense_nested_layers(product):
    g = mx.datasets.food_trade(weighted=False).select(product).undirected()
    hard = mx.Microcanonical(fixed := mx.Constraints.of(g, degrees=True))
    found, reference = hard.entropy(rng=0), REAL["food_trade"]["undirected_degrees"][product]
    print(f"\n{product}: {found:.2f} against {reference['log_Z']}")
    assert abs(found.value - reference["log_Z"]) < 0.3
    assert mx.Canonical(fixed).entropy() == pytest.approx(reference["S"], abs=1e-5)
    samples = hard.sample(20, rng=0)
    assert all(map(fixed.met_by, samples)) and len(set(samples)) == 20

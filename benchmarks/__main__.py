"""Run the benchmarks on one thread, and print each figure beside its target.

Run ``python -m benchmarks [GROUP ...]``; without names it runs them all.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from benchmarks.timing import Figures

Rows: TypeAlias = Iterator[tuple[str, str, str]]  # what, measured, target

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
PYTHONS = {"ours": sys.executable, "peers": ".venv-peers/bin/python"}
FIRST_RELEASE = "cffeead"


def run(side: str, *job: Any, folder: Path | None = None) -> Figures:
    command = [PYTHONS[side], "-W", "ignore", "-m", f"benchmarks.{side}", *map(str, job)]
    environment = os.environ | ONE_THREAD | {"TQDM_DISABLE": "1"}
    return json.loads(
        subprocess.check_output(command, env=environment, cwd=folder).splitlines()[-1]
    )


def released(scratch: str, *job: Any) -> Figures:
    """The same job, run on the `mxlib` of the first release."""
    folder = Path(scratch, FIRST_RELEASE)
    if not folder.exists():
        archive = f"{folder}.tar"
        subprocess.check_call(["git", "archive", "--output", archive, FIRST_RELEASE, "mxlib"])
        shutil.unpack_archive(archive, folder)
        shutil.copytree("benchmarks", folder / "benchmarks")
    return run("ours", *job, folder=folder)


@cache
def yardstick() -> float:
    """T, the time of NEMtropy's binary fit of the 96 trade layers."""
    return run("peers", "trade_fit")["seconds"]


def with_memory(found: Figures, theirs: float) -> str:
    return f"{against(found['seconds'], theirs)}; {found['megabytes']:.0f} MB"


def against(ours: float, theirs: float) -> str:
    return f"{ours:.3g} s against {theirs:.3g} s: {ours / theirs:.2g}"


def soft(scratch: str) -> Rows:
    file = f"{scratch}/multipliers.npy"
    small, large = (run("ours", "degrees", n, file) for n in (10**5, 10**6))
    cost = [x["fit"] + x["entropy"] + x["sample"] for x in (large, small)]
    yield "Fit, entropy and sample at N = 10⁶, over N = 10⁵", against(*cost), "≤ 15"
    yield "Peak memory at N = 10⁶", f"{large['megabytes']:.0f} MB", "< 2000 MB"
    peer = run("peers", "soft_sample", file)
    assert abs(peer["links"] / large["links"] - 1) < 0.01, "igraph drew from another ensemble"
    ours = large["fit"] + large["sample"]
    yield "Fit and sample at N = 10⁶, over igraph's sample", against(ours, peer["seconds"]), "< 1"
    peer = run("peers", "degrees_fit", 10**5)
    yield "Fit at N = 10⁵, over NEMtropy's", against(small["fit"], peer["seconds"]), "≤ 0.01"


def aarhus(scratch: str) -> Rows:
    slowest = run("ours", "aarhus")["seconds"]
    yield "Slowest of the nine soft fits on Aarhus", f"{slowest:.2f} s", "< 1 s"
    ours, first = run("ours", "aarhus_count"), released(scratch, "aarhus_count")
    # An error falls as the square root of the time.
    times = against(ours["seconds"] * (ours["error"] / first["error"]) ** 2, first["seconds"])
    found = f"{times}; it took {ours['seconds']:.2g} s to reach {ours['error']:.2f}"
    yield f"A hard count to ± {first['error']:.2f}, over the first release", found, "≤ 0.33"


def hard(_: str) -> Rows:
    small, large, peer = (
        run(side, "swaps", x) for side, x in [("ours", 10**5), ("ours", 10**6), ("peers", 10**5)]
    )
    rates = f"{small['per_second'] / 1e6:.1f} against {peer['per_second'] / 1e6:.1f} million"
    yield "Swaps tried a second at 10⁵ links, against igraph", rates, "no fewer"
    times = [10 * links / x["per_second"] for links, x in [(10**6, large), (10**5, small)]]
    yield "The bare swaps, ten a link, at 10⁶ links, over 10⁵", against(*times), "≤ 15"
    times = [x["first sample"] for x in (large, small)]
    yield "First default sample, with tuning, at 10⁶ links, over 10⁵", against(*times), "≤ 15"
    yield (
        "Peak memory, the same",
        f"{large['megabytes']:.0f} against {small['megabytes']:.0f} MB",
        "≤ 15-fold",
    )


def trade(scratch: str) -> Rows:
    ours, unit = run("ours", "trade", 207, 96), yardstick()
    yield "Binary fit of 96 layers, over NEMtropy's (T)", against(ours["binary"], unit), "≤ 0.04"
    yield "Weighted fit, over T", against(ours["weighted"], unit), "≤ 0.067"
    tables = with_memory(ours | {"seconds": ours["compare"]}, unit)
    yield "The four tables with their fits, z and p, over T", tables, "≤ 1.5; < 2000 MB"
    file = f"{scratch}/wine.npy"
    ours, peer = run("ours", "enhanced", file), run("peers", "enhanced_fit", file)["seconds"]
    yield "Enhanced model of the 96 food layers, over T", against(ours["all"], unit), "≤ 0.5"
    yield "The same of wine, over NEMtropy's decm_exp", against(ours["wine"], peer), "≤ 0.05"


def large_trade(_: str) -> Rows:
    small, large = (run("ours", "trade", n, 96) for n in (207, 655))
    tables = with_memory(large | {"seconds": large["compare"]}, small["compare"])
    yield "The four tables at ten times the links (N = 655)", tables, "about 10"


def verdicts(scratch: str) -> Rows:
    for name, what in ("airlines", "570 airlines"), ("sparse", "3 layers of 20,000 nodes"):
        found = with_memory(run("ours", "verdict", name), yardstick())
        yield f"Multiplexity table of {what}, over T", found, "≤ 3; < 2000 MB"
    for what, job, target in [
        ("Multiplexity table of 300 undirected layers", ("verdict", "undirected"), "≤ 1"),
        ("A user's measure on Florence", ("own_measure", "florence"), "≤ 0.2"),
        ("A user's measure on Aarhus", ("own_measure", "aarhus"), "≤ 0.2"),
    ]:
        found = against(run("ours", *job)["seconds"], released(scratch, *job)["seconds"])
        yield f"{what}, over the first release", found, target


def others(scratch: str) -> Rows:
    for what, job in ("MinimalModel", ("minimal", 500)), ("plot.layout", ("layout", 2000)):
        found = with_memory(run("ours", *job), released(scratch, *job)["seconds"])
        yield f"{what}, {job[1]:,} nodes, over the first release", found, "≤ 0.2; < 2000 MB"


def reading(scratch: str) -> Rows:
    small, large = (run("ours", "reading", n, f"{scratch}/links.csv") for n in (10**5, 10**6))
    yield (
        "Reading 10⁶ links, over pandas' read_csv",
        against(large["seconds"], large["pandas"]),
        "≤ 2",
    )
    yield (
        "Peak memory at 10⁶ links and at 10⁵",
        f"{large['megabytes']:.0f} and {small['megabytes']:.0f} MB",
        "≤ 10-fold",
    )


if __name__ == "__main__":
    every = soft, aarhus, hard, trade, large_trade, verdicts, others, reading
    groups = {group.__name__: group for group in every}
    if unknown := set(sys.argv[1:]) - set(groups):
        sys.exit(f"unknown group {unknown.pop()!r}; the groups are {', '.join(groups)}")
    print("| Work | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or groups:
            for row in groups[name](folder):
                print(f"| {' | '.join(row)} |", flush=True)

"""against_peer.py NEARFAR [FILE...]: times nearfar beside fmm3dpy, and prints how it scales."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # Read when fmm3dpy loads.

import fmm3dpy  # type: ignore
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
TOLERANCES = (1e-3, 1e-6)
ROUNDS = 5
# exafmm-t's time as a share of fmm3dpy's at eps 1e-3, for each tolerance; docs/performance.md has the source.
EXAFMM_SHARES = {"uniform, 100,000": (0.16, 0.30), "Plummer, 100,000": (0.15, 0.30)}


@dataclass
class Timing:
    seconds: float
    megabytes: float


def uniform(count: int) -> Array:
    rows = np.random.default_rng(1).random((count, 4))
    rows[:, 3] -= 0.5
    return rows


def plummer(count: int) -> Array:
    random = np.random.default_rng(1)
    s = (10 / np.sqrt(101)) * np.cbrt(random.random(count))
    direction = random.normal(size=(count, 3))
    radius = s / np.sqrt(1 - s * s) / np.linalg.norm(direction, axis=1)
    return np.column_stack((direction * radius[:, None], random.random(count) - 0.5))


class Cloud:
    """Rows of x, y, z and q, with the direct sum on 1,000 evenly spaced ones."""

    def __init__(self, rows: Array, file: Path) -> None:
        self.rows = rows
        self.file = file
        np.savetxt(file, rows)
        self.sample = np.arange(1000) * len(rows) // 1000
        self.columns = rows.T.copy()
        self.exact = np.array([self.force_on(row) for row in rows[self.sample]])

    def force_on(self, row: Array) -> Array:
        away = row[:3, None] - self.columns[:3]
        square = np.einsum("ij,ij->j", away, away)
        square[square == 0] = np.inf
        return np.asarray(row[3] * (away @ (self.columns[3] / (square * np.sqrt(square)))))

    def error(self, forces: Array) -> float:
        return float(np.sqrt(np.mean((forces[self.sample] - self.exact) ** 2) / np.mean(forces**2)))


def run_nearfar(program: str, cloud: Cloud, tolerance: float, threads: int, *more: str) -> Timing:
    options = ["--input", str(cloud.file), "--tolerance", str(tolerance), "--threads", str(threads), *more]
    # A child of ours would start with our own peak memory to its name.
    done = subprocess.run(["time", "-f", "%M", program, "run", "--json", *options], capture_output=True, check=True)
    seconds = json.loads(done.stdout)["seconds"]
    return Timing(seconds["setup"] + seconds["run"], int(done.stderr.split()[-1]) * 1024 / 1e6)


def nearfar_error(program: str, cloud: Cloud, tolerance: float) -> float:
    results = cloud.file.with_suffix(".csv")
    run_nearfar(program, cloud, tolerance, 1, "--results", str(results))
    return cloud.error(np.loadtxt(results, delimiter=",", skiprows=1, usecols=(5, 6, 7)))


def run_peer(cloud: Cloud) -> tuple[float, float]:
    start = time.perf_counter()
    out = fmm3dpy.lfmm3d(eps=1e-3, sources=cloud.columns[:3], charges=cloud.columns[3], pg=2)
    seconds = time.perf_counter() - start
    return seconds, cloud.error(-4 * np.pi * (out.grad * cloud.columns[3]).T)


def best_of(program: str, cloud: Cloud, tolerance: float) -> tuple[Timing, Timing]:
    """On one and on two threads, in turns so that both meet the same noise."""
    rounds = [[run_nearfar(program, cloud, tolerance, threads) for threads in (1, 2)] for _ in range(ROUNDS)]
    one, two = (min(timings, key=lambda timing: timing.seconds) for timings in zip(*rounds, strict=True))
    return one, two


def report(program: str, name: str, cloud: Cloud) -> None:
    peer_seconds, peer_error = min(run_peer(cloud) for _ in range(2 if len(cloud.rows) < 500_000 else 1))
    for column, tolerance in enumerate(TOLERANCES):
        one, two = best_of(program, cloud, tolerance)
        exafmm = f"{EXAFMM_SHARES[name][column]:.2f}" if name in EXAFMM_SHARES else ""
        print(
            f"| {name} | {tolerance:.0e} | {one.seconds:.3f} s | {nearfar_error(program, cloud, tolerance):.1e} "
            f"| {one.megabytes:.0f} MB | {one.seconds / two.seconds:.2f} | {peer_seconds:.2f} s, {peer_error:.0e} "
            f"| {one.seconds / peer_seconds:.3f} | {exafmm} |",
            flush=True,
        )


def main() -> None:
    program, *files = sys.argv[1:]
    clouds = {
        "uniform, 100,000": uniform(100_000),
        "Plummer, 100,000": plummer(100_000),
        "uniform, 1,000,000": uniform(1_000_000),
    }
    for name, file in zip(clouds, files, strict=False):
        clouds[name] = np.loadtxt(file, skiprows=1)
    print(
        "| Input | Tolerance | Time | Error | Peak memory | Gain on two threads | fmm3dpy, its error "
        "| Share of fmm3dpy | exafmm-t's share |\n|---|---|---|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in clouds.items():
            report(program, name, Cloud(rows, Path(folder) / "cloud.txt"))


if __name__ == "__main__":
    main()

"""Seeded inputs that are not among the workloads, with shuffled rows and labels."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

import zdd
from benchmarks import peers

Rows = list[Any]


def quest(items: int, row_length: int, pattern_length: int) -> Rows:
    data = zdd.generate(
        rows=40_000, items=items, row_length=row_length, pattern_length=pattern_length, seed=7
    )
    return [list(row) for row in data]


def zipf_shares(items: int, power: float) -> Any:
    shares = 1 / np.arange(1, items + 1) ** power
    return shares / shares.sum()


def similar(rng: np.random.Generator) -> Rows:
    """Long baskets, each a part of one of 100 standing orders."""
    shares = zipf_shares(3000, 0.6)
    orders = [rng.choice(3000, rng.integers(30, 150), p=shares) for _ in range(100)]
    return [
        order[rng.random(len(order)) < rng.uniform(0.2, 0.9)]
        for order in (orders[i] for i in rng.integers(0, 100, 5000))
    ]


def skewed(rng: np.random.Generator) -> Rows:
    """Mostly short baskets, and a few of thousands of items."""
    lengths = np.minimum(3 * rng.pareto(1.3, 300_000) + 1, 2500).astype(int)
    return list(
        np.split(
            rng.choice(30_000, lengths.sum(), p=zipf_shares(30_000, 1.05)), lengths.cumsum()[:-1]
        )
    )


def table(rng: np.random.Generator, rows: int, columns: int, most_values: int) -> Rows:
    """Categories that depend on one of eight hidden classes."""
    classes, cells = rng.integers(0, 8, rows), []
    for column in range(columns):
        shares = rng.dirichlet(
            6 * rng.dirichlet(np.full(rng.integers(2, most_values), 0.5)) + 0.02, 8
        )
        cells.append(
            column * most_values + (rng.random(rows)[:, None] > shares.cumsum(1)[classes]).sum(1)
        )
    return list(np.array(cells).T)


def correlated(rng: np.random.Generator) -> Rows:
    """Measurements that follow one of three hidden ones, each cut at its median."""
    hidden = rng.normal(size=(400, 3))
    noise = rng.normal(size=(400, 50)) * rng.uniform(0.05, 0.6, 50)
    values = hidden[:, rng.integers(0, 3, 50)] + hidden[:, :1] / 2 + noise
    return list(2 * np.arange(50) + (values > np.median(values, axis=0)))


def write_shuffled(rows: Rows, path: Path, rng: np.random.Generator) -> None:
    labels = rng.permutation(1 + max(max(row, default=0) for row in rows)) + 1
    lines = (
        " ".join(map(str, rng.permutation(labels[np.unique(rows[i])])))
        for i in rng.permutation(len(rows))
        if len(rows[i])
    )
    path.write_text("\n".join(lines) + "\n")


def write_all(data: Path, folder: Path) -> Iterable[tuple[Path, int]]:
    """Each file with its threshold."""
    rng = np.random.default_rng(11)
    makers: dict[str, tuple[Callable[[], Rows], int]] = {
        "medium-density": (lambda: quest(300, 30, 8), 250),
        "similar-baskets": (lambda: similar(rng), 22),
        "skewed-baskets": (lambda: skewed(rng), 900),
        "long-table": (lambda: table(rng, 50_000, 30, 12), 2500),
        "short-table": (lambda: table(rng, 1000, 40, 5), 150),
        "shuffled-retail": (lambda: peers.read_lists(data / "fimi/retail.dat"), 12),
        "shuffled-chess": (lambda: peers.read_lists(data / "fimi/chess.dat"), 1300),
        "correlated": (lambda: correlated(rng), 85),
    }
    for name, (make, min_count) in makers.items():
        write_shuffled(make(), folder / f"{name}.dat", rng)
        yield folder / f"{name}.dat", min_count

"""A grid of mining runs, each in a process of its own."""

import csv
import io
import itertools
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from zdd._basics.errors import MemoryLimitError, TimeLimitError, ZddError
from zdd._basics.limits import limits
from zdd._io.files import Destination, writing
from zdd._nouns.dataset import Dataset
from zdd._nouns.stats import FIGURES
from zdd._verbs.mine import mine

Run = dict[str, Any]

COMPRESSION = ["input_nodes", "input_tree_nodes", "output_tree_nodes"]
COLUMNS = [
    *["method", "target", "min_count", "min_support", "threads", "status", "size"],
    *FIGURES,
    *COMPRESSION,
]
# For starting the interpreter and sizing the answer. A run that outlasts this too is killed.
GRACE_SECONDS = 30


def _run_here(data: Dataset, options: dict[str, Any]) -> Run:
    try:
        sets = mine(data, **options, progress=False)
    except TimeLimitError:
        return {"status": "timeout"}
    except MemoryLimitError:
        return {"status": "memory"}
    run = {"status": "ok", "size": sets.size, **sets.stats.as_dict()}
    with limits(timeout=GRACE_SECONDS / 10, max_memory=options["max_memory"]), suppress(ZddError):
        stats = sets.stats
        run |= {key: getattr(stats, key) for key in COMPRESSION}
    return run


def run_alone(data: Dataset, **options: Any) -> Run:
    """Calls `mine(data, **options)` in a new process, and returns a row of COLUMNS."""
    row = {key: options[key] for key in COLUMNS if key in options}
    row["min_support"] = options["min_count"] / max(data.total_weight, 1)
    if options["method"] == "rowwise" and options["target"] != "closed":
        return row | {"status": "unsupported"}
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((data, options)),
            capture_output=True,
            timeout=options["timeout"] + GRACE_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return row | {"status": "timeout"}
    except subprocess.CalledProcessError as error:
        sys.stderr.write(error.stderr.decode(errors="replace"))
        return row | {"status": "killed" if error.returncode < 0 else "failed"}
    outcome: Run = pickle.loads(child.stdout)
    return row | outcome


def sweep(
    data: Dataset,
    methods: Iterable[str],
    targets: Iterable[str],
    counts: Iterable[int],
    threads: Iterable[int],
    **limits: Any,
) -> Iterator[Run]:
    for target, method, n_threads, count in itertools.product(targets, methods, threads, counts):
        yield run_alone(
            data, method=method, target=target, min_count=count, threads=n_threads, **limits
        )


def write_csv(runs: Sequence[Run], path: Destination) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(runs)
    with writing(path) as file:
        file.write(text.getvalue().encode())


if __name__ == "__main__":
    pickle.dump(_run_here(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)

"""The other miners, each in its counting mode."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

# Row-wise miners do not find all frequent sets, and only suit few rows.
ROW_WISE = ("ista", "carpenter")
FEW_ROWS = 1000
# `make benchmark` unpacks it. nysol has no wheel for this Python, so LCM's own main is called.
LCM = Path(sys.prefix, "nysol/nysol/take/_lcmlib.cpython-312-x86_64-linux-gnu.so")


def read_lists(path: Path) -> list[list[int]]:
    return [row for line in path.read_text().splitlines() if (row := list(map(int, line.split())))]


def names_for(path: Path, target: str) -> list[str]:
    suits_row_wise = target != "frequent" and path.read_bytes().count(b"\n") <= FEW_ROWS
    return ["fpgrowth", "eclat", "lcm", *(ROW_WISE if suits_row_wise else ())]


def counter(name: str, path: Path, target: str, min_count: int) -> Callable[[], int]:
    if name == "lcm":
        return lambda: run_lcm(target[0].upper(), path, min_count)
    return _pyfim(name, read_lists(path), target, min_count)


def _pyfim(name: str, rows: list[list[int]], target: str, min_count: int) -> Callable[[], int]:
    import fim

    code = {"frequent": "s", "closed": "c", "maximal": "m"}[target]
    options = {"algo": "c"} if name == "fpgrowth" else {}
    everywhere = len(set(rows[0]).intersection(*rows))

    def count() -> int:
        spectrum = getattr(fim, name)(rows, target=code, supp=-min_count, report="#", **options)
        found = int(sum(spectrum.values())) if spectrum else 0
        # pyfim leaves out the sets that every row holds.
        omitted = {"s": 2**everywhere - 1, "c": everywhere > 0, "m": everywhere > 0 and not found}
        return found + int(omitted[code])

    return count


def run_lcm(*arguments: object) -> int:
    """LCM prints its total and then its counts by length. The empty set is taken off."""
    words = [str(word).encode() for word in ("lcm", *arguments)]
    lcm = ctypes.CDLL(str(LCM))
    with tempfile.TemporaryFile("w+") as printed:
        saved = [os.dup(1), os.dup(2)]
        os.dup2(printed.fileno(), 1)
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        try:
            lcm.LCM_main(len(words), (ctypes.c_char_p * (len(words) + 1))(*words))
            ctypes.CDLL(None).fflush(None)
        finally:
            for descriptor, copy in enumerate(saved, 1):
                os.dup2(copy, descriptor)
                os.close(copy)
        printed.seek(0)
        total, empty, *_ = map(int, printed.read().split())
    return total - empty

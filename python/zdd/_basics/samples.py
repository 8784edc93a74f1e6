"""Recognising the samples that something was fitted on, without keeping them."""

import zlib
from typing import Any, NamedTuple, Self

lazy import numpy as np

from zdd._basics.limits import check

SAMPLED = 256


def _digests(values: Any, columns: list[int]) -> Any:
    """One for each row. Single precision, so that a table may have been through a file."""
    digests = np.zeros(len(values), np.uint64)
    step = (1 << 16) // (len(values) or 1) + 1
    for first in range(0, len(columns), step):
        check()
        with np.errstate(over="ignore"):
            cells = values[:, columns[first : first + step]].astype(np.float32) + np.float32(0)
        bits = np.where(np.isnan(cells), np.float32("nan"), cells).view(np.uint32).astype(np.uint64)
        bits |= np.arange(first + 1, first + 1 + bits.shape[1], dtype=np.uint64) << np.uint64(32)
        for _ in range(2):
            bits *= np.uint64(0xD6E8FEB86659FD93)
            bits ^= bits >> np.uint64(32)
        digests += bits.sum(axis=1)
    return digests


def _alike_by_chance(values: Any) -> float:
    """The chance that two rows are equal, were the columns independent."""
    ordered = np.sort(np.nan_to_num(values, nan=np.inf), axis=0)
    run, pairs = np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for is_repeat in ordered[1:] == ordered[:-1]:
        run = (run + 1) * is_repeat
        pairs += run
    return float(np.prod(pairs / max(len(ordered) * (len(ordered) - 1) / 2, 1)))


def _is_beyond_chance(matches: Any, share: float) -> bool:
    expected = len(matches) * share
    return bool(matches.sum() > (expected + 4 * expected**0.5 + 1 if expected > 1e-3 else 0))


class Samples(NamedTuple):
    digests: Any
    ids: Any
    alike: float

    @classmethod
    def of(cls, values: Any, columns: list[int], ids: Any) -> Self:
        named = None if ids is None else [zlib.crc32(ascii(str(row)).encode()) for row in ids]
        return cls(
            _digests(values, columns),
            None if named is None else np.array(named, np.uint64),
            _alike_by_chance(values[:: len(values) // SAMPLED + 1, columns]),
        )

    def among(self, others: Samples) -> tuple[int, ...]:
        """The positions of those `others` that are these. Coarse values also match by chance."""
        distinct, copies = np.unique(self.digests, return_counts=True)
        n = len(self.digests)
        like_one = max(self.alike, float((copies * (copies - 1)).sum()) / n**2)
        like_any = max(1 - (1 - self.alike) ** n, copies[copies > 1].sum() / n)
        is_same = np.isin(others.digests, distinct)
        is_found, has_other_ids = np.zeros_like(is_same), False
        if self.ids is not None and others.ids is not None:
            has_id_too = np.isin(others.digests + others.ids, self.digests + self.ids)
            is_found = has_id_too & _is_beyond_chance(has_id_too, like_one)
            has_other_ids = not np.isin(others.ids, self.ids).any()
        their_copies = np.bincount(
            np.searchsorted(distinct, others.digests[is_same]), minlength=len(distinct)
        )
        is_part = is_same.all() and (their_copies <= copies).all()
        is_nested = (
            (is_part or (their_copies >= copies).all()) and not has_other_ids and not is_found.any()
        )
        if is_nested or _is_beyond_chance(is_same[~is_found], like_any):
            is_found = is_same
        return tuple(np.flatnonzero(is_found).tolist())

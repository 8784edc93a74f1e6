"""Recognising the samples that something was fitted on, without keeping them."""

import zlib
from typing import Any, NamedTuple, Self

from zdd._basics.late import np
from zdd._basics.limits import check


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


def _id_digests(ids: Any) -> Any:
    return None if ids is None else np.array([zlib.crc32(ascii(str(row)).encode()) for row in ids])


class Samples(NamedTuple):
    digests: Any
    ids: Any

    @classmethod
    def of(cls, values: Any, columns: list[int], ids: Any) -> Self:
        return cls(_digests(values, columns), _id_digests(ids))

    def among(self, others: "Samples") -> tuple[int, ...]:
        """The positions of those `others` that are these."""
        distinct, copies = np.unique(self.digests, return_counts=True)
        is_same = np.isin(others.digests, distinct)
        # Coarse values repeat by chance, about as often as they did among these.
        by_chance = len(is_same) * copies[copies > 1].sum() / len(self.digests)
        if by_chance and self.ids is not None and others.ids is not None:
            is_same &= np.isin(others.ids, self.ids)
        elif is_same.sum() <= by_chance + 4 * by_chance**0.5:
            their_copies = np.bincount(
                np.searchsorted(distinct, others.digests[is_same]), minlength=len(distinct)
            )
            is_part = is_same.all() and (their_copies <= copies).all()
            is_same &= is_part or (their_copies >= copies).all()
        return tuple(np.flatnonzero(is_same).tolist())

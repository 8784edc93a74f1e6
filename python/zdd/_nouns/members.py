"""What sets and rules share: an exact size, and members by position."""

import operator
import os
import sys
from functools import cached_property
from typing import Any, Self, SupportsIndex

from zdd._basics.arguments import exact_integer
from zdd._basics.history import recorded
from zdd._basics.limits import Call, current_limits, one_call, require_room
from zdd._basics.wording import counted, number
from zdd._nouns.savable import Savable

# The least that a chosen set takes while it is being placed.
CHOSEN_SET_BYTES = 96


class Members(Savable):
    _noun = "set"

    def _like(self, native: Any) -> Self:
        """Others of the same kind, with the same labels."""
        raise NotImplementedError

    @cached_property
    def size(self) -> int:
        """The exact number, however large."""
        return int(self._native.size(current_limits()))

    def _require_room_to_choose(self, n: int) -> None:
        require_room(n, self._noun, n * CHOSEN_SET_BYTES)

    @recorded
    @one_call
    def sample(self, n: int, *, seed: int | None = None) -> Self:
        """`n` of them, drawn uniformly without replacement."""
        if exact_integer("n", n) > self.size:
            raise ValueError(
                f"n is {number(n)}, but there are only {counted(self.size, self._noun)}"
            )
        seed = (
            int.from_bytes(os.urandom(8)) if seed is None else exact_integer("seed", seed) % 2**64
        )
        self._require_room_to_choose(int(n))
        with Call("choosing") as call:
            return self._like(self._native.sample(int(n), seed, call.limits))

    @one_call
    def _indexed(self, index: SupportsIndex | slice) -> Any:
        """By position in the order of iteration, without walking up to it."""
        if not isinstance(index, slice):
            if not hasattr(index, "__index__"):
                raise TypeError(f"an index must be a position or a slice, not {index!r:.60}")
            if not -self.size <= (position := operator.index(index)) < self.size:
                raise IndexError(
                    f"there is no position {position} among {counted(self.size, self._noun)}"
                )
            return next(iter(self._like(self._native.at([position % self.size], current_limits()))))
        part = self._sliced(range(self.size)[index])
        bounds = index.start, index.stop, index.step
        part._history = (
            *self._history,
            f"[{':'.join('' if end is None else str(end) for end in bounds).removesuffix(':')}]",
        )
        return part

    def _sliced(self, chosen: range) -> Self:
        if chosen.step == 1 or not chosen:
            bounds = (chosen.start, chosen.stop) if chosen else (0, 0)
            return self._like(self._native.slice(*bounds, current_limits()))
        self._require_room_to_choose((chosen[-1] - chosen[0]) // chosen.step + 1)
        with Call("choosing") as call:
            return self._like(self._native.at(chosen, call.limits))

    def __iter__(self) -> Any:
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def __len__(self) -> int:
        if self.size > sys.maxsize:
            raise OverflowError(f"len() cannot return {number(self.size)}; use .size")
        return self.size

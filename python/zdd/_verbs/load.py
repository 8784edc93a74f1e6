"""Saved files to objects."""

import os
from typing import IO, Any

from zdd._basics.history import file_step
from zdd._basics.limits import one_call
from zdd._io import saved
from zdd._io.readers.source import Source
from zdd._nouns.contrasts import Contrasts
from zdd._nouns.dataset import Dataset
from zdd._nouns.family import Family
from zdd._nouns.patterns import Patterns
from zdd._nouns.rules import Rules
from zdd._nouns.savable import Savable
from zdd._nouns.weighted import WeightedFamily

KINDS: dict[str, type[Savable]] = {
    kind.__name__: kind for kind in (Contrasts, Dataset, Family, Patterns, Rules, WeightedFamily)
}


@one_call
def load(path: str | os.PathLike[str] | IO[bytes]) -> Any:
    """Read sets, contrasts, rules, a dataset or a family that was saved. No code is run."""
    with Source(path) as source:
        native, labels, facts = saved.parse(source.whole(), source.name)
    thing = KINDS[type(native).__name__]._wrap(native, labels, facts)
    thing._history = (file_step("load", path, {}),)
    return thing

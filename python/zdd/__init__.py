"""Mine frequent, closed and maximal itemsets into a decision diagram."""

from zdd import _old_pickles, plot
from zdd._basics import version as _version
from zdd._basics.errors import InputError, MemoryLimitError, TimeLimitError, ZddError
from zdd._basics.intervals import Interval
from zdd._basics.limits import limits
from zdd._basics.pickling import _unpickle as _unpickle
from zdd._core import simd_level
from zdd._io.rows import Matrix
from zdd._nouns.add import Add
from zdd._nouns.contrasts import Contrast, Contrasts
from zdd._nouns.dataset import Dataset
from zdd._nouns.description import Description, Sparseness, Threshold
from zdd._nouns.discretizer import Discretizer
from zdd._nouns.family import Family
from zdd._nouns.patterns import Arrays, Pattern, Patterns
from zdd._nouns.recommendations import Recommendations
from zdd._nouns.rules import Rule, Rules
from zdd._nouns.stats import Stats
from zdd._nouns.weighted import WeightedFamily
from zdd._verbs.add import growth, load_add, sparseness
from zdd._verbs.classes import contrast, significant, subgroups
from zdd._verbs.generate import generate
from zdd._verbs.load import load
from zdd._verbs.mine import mine
from zdd._verbs.read import read, read_matrix
from zdd._verbs.rules import rules

__version__ = _version.NUMBER

__all__ = [
    "Add",
    "Arrays",
    "Contrast",
    "Contrasts",
    "Dataset",
    "Description",
    "Discretizer",
    "Family",
    "InputError",
    "Interval",
    "Matrix",
    "MemoryLimitError",
    "Pattern",
    "Patterns",
    "Recommendations",
    "Rule",
    "Rules",
    "Sparseness",
    "Stats",
    "Threshold",
    "TimeLimitError",
    "WeightedFamily",
    "ZddError",
    "contrast",
    "generate",
    "growth",
    "limits",
    "load",
    "load_add",
    "mine",
    "plot",
    "read",
    "read_matrix",
    "rules",
    "significant",
    "simd_level",
    "sparseness",
    "subgroups",
]

# Tracebacks, help() and pickles name the public place, not the private module.
for _name in __all__:
    if _name not in ("plot", "simd_level"):
        globals()[_name].__module__ = __name__
_old_pickles.register()

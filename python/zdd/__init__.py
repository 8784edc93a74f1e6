"""Mine frequent, closed and maximal itemsets into a decision diagram."""

from zdd import plot
from zdd._add import Add, Sparseness, growth, load_add, sparseness
from zdd._contrast import Contrast, Contrasts, contrast
from zdd._core import simd_level
from zdd._dataset import Dataset
from zdd._discretize import Discretizer, Interval
from zdd._errors import InputError, MemoryLimitError, TimeLimitError, ZddError
from zdd._family import Family
from zdd._generate import generate
from zdd._limits import limits
from zdd._matrix import Matrix, read_matrix
from zdd._mine import mine
from zdd._patterns import Pattern, Patterns
from zdd._read import read
from zdd._rules import Rule, Rules
from zdd._saved import load
from zdd._stats import Stats
from zdd._weighted import WeightedFamily

__version__ = "0.1.0"

__all__ = [
    "Add",
    "Contrast",
    "Contrasts",
    "Dataset",
    "Discretizer",
    "Family",
    "InputError",
    "Interval",
    "Matrix",
    "MemoryLimitError",
    "Pattern",
    "Patterns",
    "Rule",
    "Rules",
    "Sparseness",
    "Stats",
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
    "simd_level",
    "sparseness",
]

# Tracebacks, help() and pickles name the public place of a class, not the private module.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__

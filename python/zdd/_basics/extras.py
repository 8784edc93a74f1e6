"""Optional packages. Each is imported when it is first used, and its absence names the extra to install."""

import os
from importlib import import_module, util
from typing import Any


def _missing(package: str, extra: str) -> ImportError:
    return ImportError(
        f"this needs {package}: install it, or zdd-miner's extra '{extra}' "
        f'(in a clone, pip install ".[{extra}]")'
    )


def folder_of(package: str, extra: str) -> str:
    """For its files. It is not imported."""
    if not (found := util.find_spec(package)) or not found.origin:
        raise _missing(package, extra)
    return os.path.dirname(found.origin)


class Extra:
    def __init__(self, name: str, extra: str) -> None:
        self.__name, self.__extra = name, extra

    def __getattr__(self, attribute: str) -> Any:
        try:
            return getattr(import_module(self.__name), attribute)
        except ImportError as error:
            raise _missing(self.__name.partition(".")[0], self.__extra) from error


calamine, distributed = Extra("python_calamine", "excel"), Extra("distributed", "dask")
figure, pyplot = Extra("matplotlib.figure", "plot"), Extra("matplotlib.pyplot", "plot")
pd, pl, sparse = (
    Extra("pandas", "pandas"),
    Extra("polars", "polars"),
    Extra("scipy.sparse", "scipy"),
)
xlsxwriter = Extra("xlsxwriter", "excel")
sklearn_base, sklearn_utils, sklearn_classes, sklearn_validation = (
    Extra(f"sklearn.{name}", "sklearn")
    for name in ("base", "utils", "utils.multiclass", "utils.validation")
)

"""Packages that are optional or slow to import. Each is imported when it is first used."""

import os
from importlib import import_module, util
from typing import TYPE_CHECKING, Any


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


class Late:
    def __init__(self, name: str, extra: str | None = None) -> None:
        self.__name, self.__extra = name, extra

    def __getattr__(self, attribute: str) -> Any:
        try:
            return getattr(import_module(self.__name), attribute)
        except ImportError as error:
            if not self.__extra:
                raise
            raise _missing(self.__name.partition(".")[0], self.__extra) from error


ast, asyncio, csv, datetime = map(Late, ["ast", "asyncio", "csv", "datetime"])
decimal, fractions, futures = map(Late, ["decimal", "fractions", "concurrent.futures"])
html, json, logging, metadata = map(Late, ["html", "json", "logging", "importlib.metadata"])
glob, pathlib, textwrap = map(Late, ["glob", "pathlib", "textwrap"])
mimetypes, queue, url, zipfile = map(Late, ["mimetypes", "queue", "urllib.parse", "zipfile"])
chardet, pa, parquet = map(Late, ["chardet", "pyarrow", "pyarrow.parquet"])
tqdm, xopen = map(Late, ["tqdm", "xopen"])
calamine, distributed = Late("python_calamine", "excel"), Late("distributed", "dask")
figure, pyplot = Late("matplotlib.figure", "plot"), Late("matplotlib.pyplot", "plot")
pd, pl, sparse = Late("pandas", "pandas"), Late("polars", "polars"), Late("scipy.sparse", "scipy")
xlsxwriter = Late("xlsxwriter", "excel")
sklearn_base, sklearn_utils, sklearn_classes, sklearn_validation = (
    Late(f"sklearn.{name}", "sklearn")
    for name in ("base", "utils", "utils.multiclass", "utils.validation")
)
if TYPE_CHECKING:
    import numpy as np
else:
    np = Late("numpy")

__all__ = ["np"]

"""Packages that are optional or slow to import. Each is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any


class Late:
    def __init__(self, name: str, extra: str | None = None) -> None:
        self.__name, self.__extra = name, extra

    def __getattr__(self, attribute: str) -> Any:
        try:
            return getattr(import_module(self.__name), attribute)
        except ImportError as error:
            if not self.__extra:
                raise
            raise ImportError(
                f"this needs {self.__name.partition('.')[0]}: install it, or zdd-miner's extra "
                f"'{self.__extra}' (in a clone, pip install \".[{self.__extra}]\")"
            ) from error


ast, asyncio, csv, datetime = map(Late, ["ast", "asyncio", "csv", "datetime"])
decimal, fractions, futures = map(Late, ["decimal", "fractions", "concurrent.futures"])
html, json, logging, metadata = map(Late, ["html", "json", "logging", "importlib.metadata"])
glob = Late("glob")
mimetypes, queue, url, zipfile = map(Late, ["mimetypes", "queue", "urllib.parse", "zipfile"])
chardet, pa, parquet = map(Late, ["chardet", "pyarrow", "pyarrow.parquet"])
tqdm, xopen = map(Late, ["tqdm", "xopen"])
calamine, distributed = Late("python_calamine", "excel"), Late("distributed", "dask")
figure, pyplot = Late("matplotlib.figure", "plot"), Late("matplotlib.pyplot", "plot")
pd, pl, sparse = Late("pandas", "pandas"), Late("polars", "polars"), Late("scipy.sparse", "scipy")
sklearn_utils = Late("sklearn.utils", "sklearn")
if TYPE_CHECKING:
    import numpy as np
else:
    np = Late("numpy")

__all__ = ["np"]

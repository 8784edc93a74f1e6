"""Packages that are optional or slow to import. Each is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "asyncio",
    "decimal",
    "fractions",
    "json",
    "logging",
    "metadata",
    "mimetypes",
    "np",
    "nw",
]


def optional_module(name: str, extra: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise ImportError(
            f"this needs {name.partition('.')[0]}: install it, or zdd-miner's extra '{extra}' "
            f'(in a clone, pip install ".[{extra}]")'
        ) from error


class Late:
    def __init__(self, name: str, extra: str | None = None) -> None:
        self.__name, self.__extra = name, extra

    def __getattr__(self, attribute: str) -> Any:
        name, extra = self.__name, self.__extra
        return getattr(optional_module(name, extra) if extra else import_module(name), attribute)


calamine, distributed = Late("python_calamine", "excel"), Late("distributed", "dask")
pa, parquet = Late("pyarrow", "arrow"), Late("pyarrow.parquet", "arrow")
pd, pl, sparse = Late("pandas", "pandas"), Late("polars", "polars"), Late("scipy.sparse", "scipy")
futures, tqdm = Late("concurrent.futures"), Late("tqdm")

if TYPE_CHECKING:
    import asyncio
    import decimal
    import fractions
    import json
    import logging
    import mimetypes
    from importlib import metadata

    import narwhals.stable.v2 as nw
    import numpy as np
else:
    asyncio, decimal, fractions, json, logging, mimetypes = map(
        Late, ["asyncio", "decimal", "fractions", "json", "logging", "mimetypes"]
    )
    metadata, np, nw = map(Late, ["importlib.metadata", "numpy", "narwhals.stable.v2"])

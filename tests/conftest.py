import os
import platform
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import zdd

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def data_dir():
    folder = os.environ.get("ZDD_DATA_DIR")
    if not folder:
        pytest.skip("needs the public datasets: set ZDD_DATA_DIR")
    return Path(folder)


@pytest.fixture(params=["baseline", "avx2", "avx512"])
def simd(request, monkeypatch):
    monkeypatch.setenv("ZDD_SIMD", request.param)
    try:
        assert zdd.simd_level() == request.param
    except ValueError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def endless():
    """Data whose search at count 2 would take years."""
    rng = random.Random(0)
    return zdd.Dataset([i for i in range(300) if rng.random() < 0.6] for _ in range(400))


@pytest.fixture
def cli():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "zdd", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_interrupts():
    """A shell starts background jobs with SIGINT ignored, and the tests of Ctrl-C would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def cudd():
    """Where the package brings CUDD, its absence is a failure."""
    try:
        zdd.load_add([[1]])
    except zdd.ZddError:
        if (sys.platform, platform.machine()) == ("linux", "x86_64"):
            raise
        pytest.skip("there is no CUDD library here")

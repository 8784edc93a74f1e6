"""The C++ programs that `make test` builds, and a user's project outside the source tree."""

import os
import re
import shutil
import subprocess

import pytest
from pages import ROOT, blocks

import zdd
from zdd._nouns.add import bundled_cudd

BUILD, BAKERY = ROOT / "build/dev", ROOT / "examples/bakery.dat"

pytestmark = pytest.mark.skipif(not BUILD.exists(), reason="needs the build that make test does")


def run(*command, **variables):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | variables
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_top_closed():
    assert "\n1 (9)\n2 (8)\n3 (7)\n1 2 (7)\n" in run(BUILD / "cpp/examples/top_closed", BAKERY, 3)


def test_the_examples_of_the_docs(tmp_path, monkeypatch):
    program, cancelling = blocks("docs/cpp.md", "cpp")
    (tmp_path / "main.cpp").write_text(
        f"#include <atomic>\n{program}void cancellable(const zdd::Dataset& data) {{{cancelling}}}"
    )
    monkeypatch.chdir(ROOT)
    sources = [tmp_path / "main.cpp", BUILD / "cpp/src/libzdd.a"]
    run("c++", "-std=c++20", "-Icpp/include", *sources, "-pthread", "-ldl", "-o", tmp_path / "main")
    assert run(tmp_path / "main") == run(BUILD / "cpp/examples/top_closed", BAKERY, 3)


def test_fimi_miner(tmp_path):
    miner = BUILD / "cpp/examples/fimi_miner"
    assert run(miner, BAKERY, 7, tmp_path / "out").split() == ["5", "1", "3", "1"]
    assert (tmp_path / "out").read_text() == "(12)\n1 (9)\n2 (8)\n1 2 (7)\n3 (7)\n"
    assert run(miner, "--maximal", BAKERY, 7).split() == ["2", "0", "1", "1"]


def test_every_way_of_mining_equals_brute_force():
    assert run(BUILD / "cpp/tests/differential", 0, 3000).endswith(" 0 datasets differ\n")


def test_a_failure_that_crosses_threads_stays_itself():
    assert run(BUILD / "cpp/tests/teams") == "the first failure\n"


V2 = {"memory.max": 900, "memory.stat": "anon 200\nfile 500\nshmem 100", "cpu.max": "250 100"}
V1 = {
    "memory/{}/memory.limit_in_bytes": 900,
    "memory/{}/memory.stat": "cache 500\nrss 7\ntotal_rss 200\ntotal_shmem 100",
    "cpu/{}/cpu.cfs_quota_us": 250,
    "cpu/{}/cpu.cfs_period_us": 100,
}
UNLIMITED = {
    "job/step/memory.max": "max",
    "job/step/cpu.max": "max 100",
    "cpu/job/step/cpu.cfs_quota_us": -1,
    "cpu/job/step/cpu.cfs_period_us": 100,
}


@pytest.mark.parametrize("group", [".", "job", "job/step"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_limit_on_any_control_group_above_the_process_counts(version, group, tmp_path):
    if version == 1:
        own = "5:cpuset:/other\n4:memory:/job/step\n3:cpu,cpuacct:/job/step\n0::/\n"
        limited = {name.format(group): text for name, text in V1.items()}
    else:
        own, limited = "0::/job/step\n", {f"{group}/{name}": text for name, text in V2.items()}

    def allowed(files):
        for name, text in {"../../../proc/self/cgroup": own, **files}.items():
            path = (tmp_path / "sys/fs/cgroup" / name).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(str(text))
        return list(map(int, run(BUILD / "cpp/tests/quotas", tmp_path).split()))

    assert allowed(UNLIMITED) == [2**64 - 1] * 2
    assert allowed(limited) == [600, 3]


@pytest.mark.parametrize("way", ["find_package", "add_subdirectory"])
def test_a_consumer(way, tmp_path):
    if way == "find_package":
        run("cmake", "--install", BUILD, "--component", "cpp", "--prefix", tmp_path / "prefix")
        options = [f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"]
    elif os.environ.get("CI"):
        options = [f"-DZDD_SOURCE={ROOT}", "-DZDD_WIDEST_LEVEL=0"]
    else:
        pytest.skip("compiles the engine again: set CI=true")
    shutil.copytree(ROOT / "cpp/tests/consumer", tmp_path / "source")
    run("cmake", "-S", tmp_path / "source", "-B", tmp_path / "build", "-G", "Ninja", *options)
    run("cmake", "--build", tmp_path / "build")
    zdd.mine([[30, 50]], min_count=1).save(tmp_path / "python.zdd")
    command = [tmp_path / "build/consumer", tmp_path / "python.zdd", tmp_path / "cpp.zdd"]
    if way == "find_package" and bundled_cudd():
        # The CUDD at hand is inside a Python module, whose symbols of Python's must exist, unused.
        names = re.findall(r"U (_?Py\w+)", run("nm", "--dynamic", bundled_cudd()))
        (tmp_path / "python.c").write_text("".join(f"char {name};" for name in names))
        run("cc", "-shared", "-o", python := str(tmp_path / "python.so"), tmp_path / "python.c")
        assert "\nCUDD: 3\n" in run(*command, ZDD_CUDD_LIBRARY=bundled_cudd(), LD_PRELOAD=python)
    assert run(*command, ZDD_CUDD_LIBRARY=str(tmp_path / "absent.so")).splitlines() == [
        "4 (4)",
        "4 7 (2)",
        *["same sets: 1"] * 3,
        "7 => 4",
        "a handle outlives its manager: 2",
        "total weight 8, ADD nodes 3",
        "CUDD: none",
        "cancelled",
        "my own loop timed out",
        "loaded 3, label 30",
    ]
    assert dict(zdd.load(tmp_path / "cpp.zdd").tuples()) == {(4,): 4, (4, 7): 2, (4, 9): 2}

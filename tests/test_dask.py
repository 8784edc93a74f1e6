"""Searches on a real cluster of worker processes."""

import itertools
import os
import random
import signal
import socket
import threading
import time

import oracle
import pytest
from distributed import Client, LocalCluster

import zdd
from zdd import _core
from zdd._basics.limits import current_limits
from zdd._verbs import cluster as _dask

# Dask's own threads and sockets warn as they shut down.
pytestmark = pytest.mark.filterwarnings("ignore")

SHAPES = {
    "dense": ((900, 26, 0.7), 90),
    "sparse": ((6000, 400, 0.03), 3),
    "wide": ((40, 130, 0.45), 9),
    "by rows": ((9, 180, 0.5), 2),
}


def cluster(workers, **options):
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, **options
    )


@pytest.fixture(scope="module")
def client():
    with cluster(2) as workers, Client(workers, set_as_default=False) as connected:
        yield connected


@pytest.mark.parametrize("target", ["frequent", "closed", "maximal", "generators"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_result_equals_the_local_one(client, shape, target, monkeypatch):
    monkeypatch.setattr(_dask, "TASK_SECONDS", 0.004)  # so that pieces are handed back
    size, min_count = SHAPES[shape]
    data = zdd.Dataset(oracle.shaped_rows(3, *size)[0])
    common = zdd.mine(data, min_count=1, max_length=1).order[-6:]
    for options in (
        {"min_count": min_count},
        {
            "min_count": min_count,
            "include": common[:1],
            "exclude": common[2:4],
            "min_length": 0,
            "max_length": 6,
        },
        {"top_k": 50, "order": "item"},
    ):
        here, there = (
            zdd.mine(data, target, **options),
            zdd.mine(data, target, client=client, **options),
        )
        assert (there.size, there.node_count, list(there[:200])) == (
            here.size,
            here.node_count,
            list(here[:200]),
        )
        assert there == here


def test_killing_a_worker_changes_nothing(client, monkeypatch):
    data = zdd.Dataset(oracle.shaped_rows(3, 900, 30, 0.7)[0])
    victims = list(client.run(os.getpid).values())[:1]
    halves = _dask._halves

    def kill_once(piece):
        while victims:
            os.kill(victims.pop(), signal.SIGKILL)
        return halves(piece)

    monkeypatch.setattr(_dask, "TASK_SECONDS", 0.004)
    monkeypatch.setattr(_dask, "_halves", kill_once)
    assert zdd.mine(data, "closed", min_count=30, client=client) == zdd.mine(
        data, "closed", min_count=30
    )
    assert not victims
    client.wait_for_workers(2)


def test_timeout_and_ctrl_c_cancel_what_is_outstanding(client, endless, capsys):
    with pytest.raises(zdd.TimeLimitError):
        zdd.mine(endless, "generators", min_count=2, client=client, timeout=1.3, progress=True)
    assert "mining" in capsys.readouterr().err
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        zdd.mine(endless, min_count=2, client=client)
    for _ in range(600):
        if not any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
            break
        time.sleep(0.1)
    else:
        pytest.fail("the workers are still busy")
    assert not any(client.processing().values())


def test_a_worker_with_another_version(client):
    def set_version(version):
        from zdd._basics import version as own

        own.NUMBER = version

    client.run(set_version, "0.0.1")
    try:
        with pytest.raises(zdd.ZddError, match=r"worker at .* has zdd 0\.0\.1"):
            zdd.mine([[1]], min_count=1, client=client)
    finally:
        client.run(set_version, zdd.__version__)


def test_a_paused_worker_does_not_hold_up_the_timeout(client):
    paused = next(iter(client.run(os.getpid).values()))
    os.kill(paused, signal.SIGSTOP)
    try:
        with pytest.raises(zdd.TimeLimitError):  # the worker would never answer
            zdd.mine([[1]], min_count=1, client=client, timeout=0.3)
    finally:
        os.kill(paused, signal.SIGCONT)


def test_a_worker_that_dies_while_its_version_is_asked(client):
    victim = next(iter(client.run(os.getpid).values()))
    os.kill(victim, signal.SIGSTOP)
    threading.Timer(0.5, os.kill, (victim, signal.SIGKILL)).start()
    assert zdd.mine([[1, 2]], min_count=1, client=client).size == 3
    client.wait_for_workers(2)


def test_a_worker_without_zdd(client, monkeypatch):
    monkeypatch.setattr(_dask, "DISTRIBUTION", "not-installed")
    with pytest.raises(zdd.ZddError, match="does not have zdd"):
        zdd.mine([[1]], min_count=1, client=client)


def test_a_workers_memory_limit(endless):
    with (
        cluster(1, memory_limit="400MB") as workers,
        Client(workers, set_as_default=False) as small,
        pytest.raises(zdd.MemoryLimitError, match=r"on the worker at .*240 MB"),
    ):
        zdd.mine(endless, "generators", min_count=2, client=small)


def test_the_command(client, cli):
    mine = ["mine", "examples/bakery.dat", "--min-count", 3, "--scheduler"]
    assert cli(*mine, client.scheduler.address).stdout.startswith("14 frequent sets")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # it is ours, and nothing listens on it
        done = cli(*mine, f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(
        "zdd: no Dask scheduler answers at tcp://127.0.0.1"
    )


@pytest.mark.parametrize("target", ["closed", "maximal"])
def test_workers_may_have_different_instruction_sets(target, simd, monkeypatch):
    rng = random.Random(0)
    rows = [[i for i in range(70) if rng.random() < 0.3] for _ in range(150)]
    data = zdd.Dataset(rows + [[i] for i in range(70)] * 40)
    options = (
        getattr(_core.Target, target),
        2,
        (1, None, [], [], None),
        _core.Method.auto,
        data._labels.item_order(None),
        None,
    )
    levels, limits = itertools.cycle(["baseline", zdd.simd_level()]), current_limits()

    def run(spread):
        pending = list(spread.pieces)
        while pending:
            monkeypatch.setenv("ZDD_SIMD", next(levels))
            sets, rest = _core.mine_pieces(data._native, options, [pending.pop()], 0, limits)
            spread.deliver(_core.to_bytes(sets, limits))
            pending += rest

    merged = zdd.Patterns(_core.mine_in_pieces(data._native, options, 8, run, limits), data)
    assert merged == zdd.mine(data, target, min_count=2)

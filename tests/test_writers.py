"""A file is whole, is what its name says, and has nothing but the result."""

import csv
import io
import json
import os
import pickle
import re
import resource
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC

import zdd
from zdd._io.lines import write_rows

SETS = zdd.mine([["aa", "bb"]] * 5 + [["bb", "SECRET"]] + [["LONER"]] * 5, min_count=5)
RULES = SETS.rules(min_confidence=0)
SHARED = SETS.filter(exclude=["LONER"])


def as_arrow(file):
    table = SHARED.to_arrow()
    with pa.ipc.new_stream(file, table.schema) as stream:
        stream.write_table(table)


WRITERS = {
    "weighted": SHARED.weighted().save,
    "family": SHARED.family.save,
    **{
        f"{type(thing).__name__} {format}": lambda file, thing=thing, format=format: thing.write(
            file, format=format
        )
        for thing in (SHARED, RULES)
        for format in ("spmf", "csv", "jsonl", "parquet")
    },
    "fimi": SHARED.write,
}


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "write",
    [
        *WRITERS.values(),
        as_arrow,
        lambda file: pickle.dump([SHARED.family, SHARED.weighted()], file),
    ],
    ids=[*WRITERS, "arrow", "pickle"],
)
def test_only_the_results_items_are_written(write):
    content = written(write)
    assert b"aa" in content
    assert not re.search(b"SECRET|LONER", content)


def test_what_is_shared_is_still_the_result():
    assert zdd.load(io.BytesIO(written(WRITERS["weighted"]))) == SHARED.weighted()
    assert written(WRITERS["Rules spmf"]).decode().splitlines()[:3] == [
        "@CONVERTED_FROM_TEXT",
        "@ITEM=1=aa",
        "@ITEM=2=bb",
    ]


class Sipping(io.RawIOBase):
    def __init__(self, room=10**9):
        self.content, self.room = b"", room

    def write(self, content):
        taken = bytes(content)[: min(3, self.room - len(self.content))]
        self.content += taken
        return len(taken)


@pytest.mark.parametrize("write", [*WRITERS.values(), SETS.save], ids=[*WRITERS, "saved"])
def test_a_file_that_takes_a_part_at_a_time(write):
    write(file := Sipping())
    assert file.content == written(write)
    with pytest.raises(OSError, match="takes no more"):
        write(Sipping(room=10))


@pytest.mark.parametrize("buffering", [0, -1])
def test_a_pipe_that_does_not_block(buffering):
    sets, (reading, writing) = zdd.mine([range(15)], min_count=1), os.pipe()
    os.set_blocking(writing, False)
    received = []
    with open(reading, "rb") as source:
        reader = threading.Thread(target=lambda: received.append(source.read()))
        reader.start()
        with open(writing, "wb", buffering) as file:
            sets.write(file)
        reader.join()
    assert received == [written(sets.write)]


@pytest.mark.parametrize("options", [["-o", "-"], ["-o", "-", "--format", "zdd"], ["--json"], []])
def test_a_disk_that_fills_during_the_last_write(options, tmp_path):
    with open(tmp_path / "out", "wb") as output:
        done = subprocess.run(
            [sys.executable, "-u", "-m", "zdd", "mine", "-", "--min-count", "1", *options],
            input=b"1 2 3 4 5 6",
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)),
        )
    assert (done.returncode, done.stderr.splitlines()[1:]) == (2, [b"zdd: File too large"])


@pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_killed_writer_leaves_nothing(number, tmp_path):
    (tmp_path / "rows").write_text(" ".join(map(str, range(26))))
    (tmp_path / "out").write_text("old")
    command = ["-m", "zdd", "mine", "rows", "--min-count", "1", "-o", "out", "--format", "jsonl"]
    heed = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # which nohup ignores
    with subprocess.Popen([sys.executable, *command], cwd=tmp_path, preexec_fn=heed) as process:
        while int(Path(f"/proc/{process.pid}/io").read_text().split()[3]) < 10**7:  # bytes written
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(number)
    assert process.returncode == -number
    assert sorted(os.listdir(tmp_path)) == ["out", "rows"]
    assert (tmp_path / "out").read_text() == "old"


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (tmp_path / "out").touch(0o600)
    (tmp_path / "link").symlink_to("out")
    SETS.write(tmp_path / "link")
    assert (tmp_path / "out").read_bytes() == written(SETS.write)
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("ending", ["png", "dot", "SVG", "pdf", "xml", "json", "pkl", "csv.zst"])
def test_an_ending_never_promises_another_format(ending, tmp_path):
    for write in (SETS.write, RULES.write, SETS.save, SETS.data.save, SETS.family.save):
        with pytest.raises(ValueError, match="cannot write this as"):
            write(tmp_path / f"r.{ending}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["mine", "rules --min-confidence 0", "sweep"])
def test_the_command_refuses_such_an_ending(command, cli, tmp_path):
    done = cli(*command.split(), "examples/bakery.dat", "--min-count", 3, "-o", tmp_path / "r.png")
    assert (done.returncode, "cannot write this as a .png" in done.stderr) == (2, True)


def test_an_ending_that_names_no_format_and_a_format_that_is_given(tmp_path):
    for name, format in [("r.txt", None), ("r.out", None), ("r.0.01", None), ("r.png", "csv")]:
        RULES.write(tmp_path / name, format=format)
        assert (tmp_path / name).read_text().startswith("antecedents,")


@given(st.text('a1;|,\t\n" =+-@', min_size=1, max_size=6))
def test_no_separator_frees_a_formula(label):
    label += "=x"
    sets = zdd.mine([[label, "b"]], min_count=1)
    texts = [
        written(lambda file: sets.write(file, format="csv")).decode(),
        written(sets.rules(min_confidence=0).write).decode(),
        written(
            lambda file: write_rows(sets.data._native, sets.data.items, file, "csv", "csv")
        ).decode(),
    ]
    for text in texts:
        for sep in ",;\t|":
            for row in csv.reader(io.StringIO(text), delimiter=sep):
                assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    cells = [row["antecedents"] for row in csv.DictReader(io.StringIO(texts[1]))]
    assert {json.loads(cell) if cell[0] == '"' else cell for cell in cells} == {label, "b"}


@pytest.mark.parametrize("unit", ["ns", "us", "D"])
def test_a_time_is_written_as_its_text(unit):
    time = np.datetime64("2024-01-05T10:00:00.000000001", unit)
    for data in (zdd.Dataset([[time]]), zdd.Dataset.from_onehot([[1]], items=np.array([time]))):
        line = written(
            lambda file, data=data: zdd.mine(data, min_count=1).write(file, format="jsonl")
        )
        [text] = json.loads(line)["itemsets"]
        assert (text[:10], np.datetime64(text)) == ("2024-01-05", time)


@pytest.mark.parametrize("model", [RandomForestClassifier(3, random_state=0), LinearSVC()])
def test_covers_suit_scikit_learn(model):
    features, classes = SETS.covers(), [0] * 6 + [1] * 5
    assert model.fit(features, classes).score(features, classes) > 0.9

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BAKERY = ROOT / "examples" / "bakery.dat"


def test_summary(cli):
    printed = cli("mine", BAKERY, "--min-support", "25%", "--target", "maximal").stdout
    assert printed.startswith("4 maximal sets at count 3 or more, from 12 rows and 6 items\n")
    assert "    4   33.33%  1, 2, 3\n" in printed


def test_json(cli):
    summary = json.loads(cli("mine", "-", "--min-count", 1, "--json", input="1 2\n1\n").stdout)
    assert (summary["size"], summary["by_length"]) == (3, {"1": 2, "2": 1})
    assert summary["node_count"] == summary["stats"]["output_nodes"]


def test_output(cli, tmp_path):
    assert cli("mine", BAKERY, "--min-count", 8, "-o", "-").stdout == "1 (9)\n2 (8)\n"
    assert cli("mine", BAKERY, "--min-count", 8, "-o", tmp_path / "out").stdout == ""
    assert (tmp_path / "out").read_text() == "1 (9)\n2 (8)\n"


def test_an_empty_result_names_the_highest_support(cli):
    done = cli("mine", BAKERY, "--min-support", 0.9)
    assert done.returncode == 0
    assert "highest item support is 0.75 (1, in 9 rows)" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.dat", "--min-count", 1], "missing.dat"),
        ([BAKERY, "--min-support", 2], "--min-count 2"),
        ([BAKERY, "--min-count", 0], "--min-count"),
        ([BAKERY], "--min-support"),
        ([BAKERY, "--min-count", 1, "-o", BAKERY], "overwrite"),
        ([BAKERY, "--min-count", 1, "-o", "no/such/folder"], "no/such/folder"),
        ([BAKERY, "--min-count", 1, "-o", "/dev/full"], "No space"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, named):
    done = cli("mine", *arguments)
    assert done.returncode == 2
    assert named in done.stderr
    assert done.stderr.count("\n") - done.stderr.count("zdd: read with") == 1


def test_chess(cli, data_dir):
    done = cli("mine", data_dir / "fimi/chess.dat", "--target", "closed", "--min-count", 500)
    assert done.stdout.startswith("45,735,086 closed sets")


def test_demo(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, ROOT / "examples/demo.py"], text=True, cwd=tmp_path
    )
    assert "<title>20 rules" in (tmp_path / "rules.html").read_text()
    assert printed.endswith("rules.html to search and sort all 20.\n")


def test_save_show_and_rules(cli, tmp_path):
    saved = tmp_path / "bakery.zdd"
    cli("mine", BAKERY, "--min-count", 3, "-o", saved)
    assert cli("show", saved).stdout.startswith("14 sets")
    assert (
        cli("show", saved, "--include", 4, "--target", "maximal", "-o", "-").stdout == "1 2 4 (3)\n"
    )
    assert "did you mean '4'" in cli("show", saved, "--include", "44").stderr
    wanted = [
        "--min-confidence",
        "100%",
        "--consequent",
        1,
        "--non-redundant",
        "-o",
        "-",
        "--format",
        "spmf",
    ]
    for source in ([saved], [BAKERY, "--min-count", 3]):
        assert cli("rules", *source, *wanted).stdout == "4 ==> 1 #SUP: 4 #CONF: 1.0\n"
    assert "4 -> 1" in cli("rules", saved, "--min-confidence", 1).stdout
    assert cli("mine", BAKERY, "--top-k", 1, "-o", "-").stdout == "1 (9)\n"
    with saved.open("rb") as piped:
        assert "4 -> 1" in cli("rules", "-", "--min-confidence", 1, stdin=piped).stdout
    maximal = cli("rules", saved, "--min-confidence", 0, "--target", "maximal", "--json").stdout
    assert json.loads(maximal)["sets"] == 4


def test_a_summary_fits_a_screen(cli):
    printed = cli("mine", "-", "--min-count", 1, input=" ".join(map(str, range(300)))).stdout
    assert (
        printed.count("\n") <= 25
        and "\n267-300 " in printed
        and "nodes, mined" in printed.splitlines()[-1]
    )

"""The examples of the docs run, and print what the docs say. test_cpp.py compiles those in C++."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT, blocks

import zdd

ALL_PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in ALL_PAGES if ">>>" in page.read_text()]


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines = [line for line in lines if line.startswith("zdd ")]
    return lines if lines and "examples/" in lines[0] else []


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def printed(*arguments):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands(page):
    for words in map(shlex.split, commands(page)):
        text = printed("-m", *words)
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).stat().st_size
        else:
            assert re.search(r"^\d+ (closed sets|significant sets|rules)", text)


def test_the_cluster_script():
    Path("script.py").write_text(*blocks("docs/cluster.md", "python"))
    local = zdd.mine(zdd.read("examples/bakery.dat"), "closed", min_count=3)
    assert printed("script.py") == f"{local.size}\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, request):
    text = page.read_text().replace("```", "")
    if ">>> add = zdd.load_add" in text:
        request.getfixturevalue("cudd")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = "".join(page.read_text().split("```")[::2])
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_each_public_name_has_a_reference_entry():
    listed = re.findall(r"`([\w.]+)`", (ROOT / "docs/reference.md").read_text())
    assert {*zdd.__all__, *(f"plot.{name}" for name in zdd.plot.__all__)} <= set(listed)

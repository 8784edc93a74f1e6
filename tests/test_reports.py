"""Workbooks as a spreadsheet reads them, and pages in a browser."""

import io
import json
import math
import os
import pickle
import shutil
from itertools import combinations

import openpyxl
import pytest
from pages import ROOT
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

import zdd

ODD = [
    "=1+1",
    "007",
    12,
    "</script><script>alert(1)</script>",
    "<!--",
    "<img src=x.png>",
    "a & b",
    "_x0041_",
    " crème ",
    "{{rows}}",
    'say "hi"',
    "inf",
    "Milk 1\xa0L",
]
CLASSES = zdd.Dataset([["a", "b"]] * 9 + [["b", "c"]] * 9, classes=["x"] * 9 + ["y"] * 9)


@pytest.fixture(scope="module")
def orders():
    return zdd.read(ROOT / "examples/orders.csv", basket="order", item="product")


def workbook(result):
    result.write(file := io.BytesIO(), format="xlsx")
    return openpyxl.load_workbook(file)


def test_a_workbook_has_the_tables_values(orders):
    results = [
        zdd.mine(orders, min_count=3),
        zdd.mine([range(13)], min_count=1),
        zdd.mine(orders, min_count=2).rules(),
        zdd.mine(orders, min_count=2).rules().top(50).evaluate([["bread"]]),
        zdd.significant(CLASSES, "x"),
    ]
    for result in results:
        sheet, frame = workbook(result).worksheets[0], result.to_pandas()
        header, *rows = sheet.values
        assert set(header) == set(frame) - {"representativity"} and len(rows) == result.size
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
        for name, cells in zip(header, zip(*rows, strict=True), strict=True):
            expected = [
                ", ".join(map(str, sorted(x))) if isinstance(x, frozenset)
                else None if math.isnan(x) else "inf" if x == math.inf else x
                for x in frame[name]
            ]  # fmt: skip
            assert list(cells) == expected
        assert sheet.cell(2, header.index("support") + 1).number_format == "0.00%"


def test_a_label_is_text_in_a_workbook():
    from python_calamine import CalamineWorkbook

    sets = zdd.mine([[item] for item in [*ODD, "bell\a"]], min_count=1)
    sets.write(file := io.BytesIO(), format="xlsx")
    assert {row[0].data_type for row in openpyxl.load_workbook(file).worksheets[0]} == {"s"}
    _, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
        .get_sheet_by_name("Sets", load_merged_cells=False)
        .to_python()
    )
    assert {row[0] for row in rows} == {*map(str, ODD), "'bell\\x07'"}
    assert (
        workbook(zdd.mine([["a, b", "c"]], "closed", min_count=1)).active["A2"].value == "a, b; c"
    )


def test_a_workbook_says_what_was_run(orders):
    sets = zdd.mine(orders.drop(["tea"]), "closed", min_support=0.05, exclude=["jam"], threads=1)
    rules = pickle.loads(pickle.dumps(sets.rules(min_confidence=0.5).top(3, by="count")))
    about = dict(workbook(rules)["About"].values)
    assert about["Step 1"].startswith("read('orders.csv', layout='long'")
    assert [about[f"Step {n}"] for n in range(2, 6)] == [
        "drop(<1 given>)",
        "mine('closed', min_support=0.05, exclude=<1 given>)",
        "rules(min_confidence=0.5)",
        "top(3, by='count')",
    ]
    assert (about["Result"], about["Data"]) == ("3 rules", "400 rows, 11 items")
    assert (
        "2 sets tested" in dict(workbook(zdd.significant(CLASSES, "x"))["About"].values)["P-values"]
    )


def test_the_steps_start_at_the_file():
    table = zdd.read_matrix(
        ROOT / "examples/expression.csv", transpose=True, classes=ROOT / "examples/classes.csv"
    )
    sets = zdd.mine(data=zdd.Dataset(zdd.Discretizer().fit_transform(table)), top_k=5)[:3]
    steps = [text for key, text in workbook(sets)["About"].values if key and key.startswith("Step")]
    assert steps[0].startswith("read_matrix('expression.csv'") and steps[2:] == [
        "mine(top_k=5)",
        "[:3]",
    ]


def test_an_empty_workbook_has_its_header():
    assert len(list(workbook(zdd.mine([], min_count=1).rules()).active.values)) == 1


@pytest.mark.parametrize("name", ["x.xlsx", "x.html"])
def test_too_many_are_refused(name, tmp_path):
    for result in (sets := zdd.mine([range(100)], min_count=1), sets.rules()):
        with pytest.raises(ValueError, match="the best with top"):
            result.write(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_set_too_long_for_a_cell_is_refused():
    with pytest.raises(ValueError, match="a cell holds 32,767"):
        workbook(zdd.mine([range(10_000)], "closed", min_count=1))


class Browser:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, result, path):
        result.write(path)
        self.driver.get(path.as_uri())
        self.wait(lambda: self.run("return !!window.network"))
        self.path = path

    def wait(self, is_done):
        WebDriverWait(self.driver, 30, 0.05).until(lambda _: is_done())

    def rows(self):
        return self.run(
            "return [...table.table().body().rows].map(r => [...r.cells].map(c => c.textContent))"
        )

    def drawn(self):
        return set(self.run("return network.body.data.nodes.map(node => node.label)")) - {None}

    def search(self, text, expected):
        box = self.driver.find_element("id", "search")
        box.clear()
        box.send_keys(text)
        self.wait(lambda: self.run("return table.page.info().recordsDisplay") == expected)

    def sort(self, title):
        self.driver.find_element("xpath", f"//th[.//span[text()='{title}']]").click()

    def assert_quiet(self):
        events = [
            json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")
        ]
        requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        own = {r["request"]["url"] for r in requests if r["documentURL"].startswith("file:")}
        assert {url for url in own if not url.startswith("data:")} == {self.path.as_uri()}
        assert self.driver.get_log("browser") == []


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromedriver")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Debian's chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1500,950"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program)) as driver:
        yield Browser(driver)


def test_a_page_of_rules(browser, orders, tmp_path):
    rules = zdd.mine(orders, min_count=4).rules(min_confidence=0.3)
    browser.open(rules, tmp_path / "rules.html")
    assert browser.rows()[0][5] == f"{rules.top(1)[0].lift:.2f}"
    browser.search("SOUP, rol", rules.filter(include=["soup", "roll"]).size)
    assert browser.drawn() == {
        item for row in browser.rows() for side in row[:2] for item in side.split(", ")
    }
    browser.wait(lambda: not browser.run("return network.physics.options.enabled"))
    boxes = browser.run("return network.body.nodeIndices.map(id => network.getBoundingBox(id))")
    assert not any(
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
        for a, b in combinations(boxes, 2)
    )
    browser.search("jam", rules.filter(include=["jam"]).size)
    browser.sort("count")
    best = rules.filter(include=["jam"]).top(20, by="count")
    browser.wait(lambda: [row[2] for row in browser.rows()] == [str(rule.count) for rule in best])
    browser.search("nothing", 0)
    assert not browser.drawn()
    browser.assert_quiet()


def test_a_label_is_text_on_a_page(browser, tmp_path):
    data = zdd.Dataset([[item] for item in ODD], classes=ODD)
    browser.open(zdd.mine(data, min_count=1), tmp_path / "odd.html")
    assert {row[0] for row in browser.rows()} == browser.drawn() == set(map(str, ODD))
    browser.search("CREME", 1)
    browser.search("script", 1)
    browser.assert_quiet()
    browser.open(zdd.subgroups(data, "<img src=x.png>"), tmp_path / "class.html")
    assert "<img src=x.png>" in browser.driver.find_element("tag name", "footer").text
    browser.assert_quiet()


def test_pages_of_contrasts_and_of_nothing(browser, tmp_path):
    browser.open(zdd.significant(CLASSES, "x").top(2), tmp_path / "classes.html")
    assert [row[:5] for row in browser.rows()] == [
        ["a, b", "9", "100.00%", "0", "∞"],
        ["b, c", "0", "0.00%", "9", "0.00"],
    ]
    browser.assert_quiet()
    browser.open(zdd.mine([], min_count=1), tmp_path / "none.html")
    assert browser.rows() == [["There are no sets."]]
    browser.assert_quiet()

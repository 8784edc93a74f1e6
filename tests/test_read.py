"""Files as people have them."""

import bz2
import csv
import gzip
import io
import itertools
import json
import lzma
import random
import re
import shlex
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import zdd

BASKETS = [
    ["café", "milk, whole", "007"],
    ["milk, whole"],
    ["007", "café"],
    ["tea", "007", "café", "milk, whole"],
    ["tea"],
]
ITEMS = ["007", "café", "milk, whole", "tea"]
LONG = [
    ["order", "product", "qty"],
    *([f"0{n}", item, 1] for n, row in enumerate(BASKETS) for item in row),
]
COLUMNS = {"basket": "order", "item": "product"}


def one_hot(yes, no):
    return [ITEMS, *([yes if item in row else no for item in ITEMS] for row in BASKETS)]


def as_csv(rows, sep=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=sep, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


SAVES = {
    "plain": lambda rows: as_csv(rows).encode(),
    "semicolons": lambda rows: as_csv(rows, ";").encode(),
    "tabs": lambda rows: as_csv(rows, "\t").encode(),
    "crlf and mark": lambda rows: as_csv(rows, end="\r\n").encode("utf-8-sig"),
    "cr": lambda rows: as_csv(rows, end="\r").encode(),
    "windows": lambda rows: as_csv(rows, ";", "\r\n").encode("cp1252"),
    "utf-16": lambda rows: as_csv(rows, "\t", "\r\n").encode("utf-16"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode(),
    "spaces": lambda rows: as_csv([[f" {cell} " for cell in row] for row in rows]).encode(),
    "blank lines": lambda rows: ("\n" + as_csv(rows, end="\n\n") + ",,\n").encode(),
    "padded": lambda rows: as_csv([[*row, *[""] * (40 - len(row))] for row in rows]).encode(),
    "hint": lambda rows: ("sep=;\n" + as_csv(rows, ";")).encode(),
    "gzip": lambda rows: gzip.compress(as_csv(rows).encode()),
    "bzip2": lambda rows: bz2.compress(as_csv(rows).encode()),
    "xz": lambda rows: lzma.compress(as_csv(rows).encode()),
    "xlsx": as_workbook,
}
SHAPES = {
    "baskets": (BASKETS, {}),
    "numbered baskets": ([[n, *row] for n, row in enumerate(BASKETS)], {}),
    "baskets from pandas": ([["", 0, 1, 2, 3], *([n, *row] for n, row in enumerate(BASKETS))], {}),
    "baskets with a header": ([[f"Item {n}" for n in (1, 2, 3, 4)], *BASKETS], {}),
    "long": (LONG, COLUMNS),
    "long with a title": ([["Sales, 2024"], [], *LONG], {"basket": "ORDER", "item": "Product"}),
    "one-hot": (one_hot(1, 0), {}),
    "TRUE/FALSE": (one_hot("TRUE", "FALSE"), {}),
    "yes/no with row numbers": (
        [[n or "", *row] for n, row in enumerate(one_hot("Yes", "no"))],
        {},
    ),
    "quantities": (one_hot(2, ""), {"layout": "onehot"}),
}


def read(content, **options):
    return zdd.read(
        io.BytesIO(content if isinstance(content, bytes) else content.encode()), **options
    )


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_saved_every_way(shape, save):
    rows, options = SHAPES[shape]
    assert list(read(SAVES[save](rows), **options)) == list(map(set, BASKETS))


def test_weights_and_ids_from_columns():
    data = read("who,n,a,b\nann,2,1,0\nbob,5,1,1\n", weights="n", row_ids="who")
    assert (data.items, data.count(["a"]), data.rows(["b"])) == (("a", "b"), 7, ["bob"])
    assert read(as_csv(LONG), **COLUMNS).rows(["tea"]) == ["03", "04"]
    assert read("1 2\n3\n", weights=[4, 1], row_ids=["x", "y"]).rows([3]) == ["y"]
    assert read("T9,a,b\nT3,b\nT5,a\nT1,b,a\n", row_ids="1").rows(["a", "b"]) == ["T9", "T1"]


def test_tables():
    text = "id,colour,size\n7,red,1\n8,?,2\n9,red,\n"
    assert list(read(text, layout="table")) == [
        {"colour=red", "size=1"},
        {"size=2"},
        {"colour=red"},
    ]
    assert read(text, layout="table", columns=["size"]).items == ("size=1", "size=2")


def test_spmf_names():
    assert list(read("@CONVERTED_FROM_TEXT\r\n@ITEM=1=a=b\r\n# note\r\n1 2\r\n")) == [{"a=b", 2}]


def test_numbers_with_leading_zeros_are_text():
    assert list(read("007 7\n7\n")) == [{"007", "7"}, {"7"}]


def test_arff():
    head = "% c\n@RELATION r\n@attribute w {0,1}\n@attribute 'a b' {x,y} % note\n"
    assert list(read(head + "@data\n1,y\n0,?\n")) == [{"w", "a b=y"}, set()]
    assert list(read(head + "@data\n{0 1}\n{1 y}\n")) == [{"w", "a b=x"}, {"a b=y"}]
    numeric = head + "@attribute t numeric\n@data\n1,x,1\n1,x,5\n"
    with pytest.raises(zdd.InputError, match=r"'t' are numeric.*bins=3"):
        read(numeric)
    assert read(numeric, bins=2).rows(["t=(3, inf]"]) == [1]


def test_parquet():
    def saved(frame):
        return frame.to_parquet()

    expected = list(map(set, BASKETS))
    assert list(read(saved(pd.DataFrame(LONG[1:], columns=LONG[0])), **COLUMNS)) == expected
    assert list(read(saved(pd.DataFrame(one_hot(True, False)[1:], columns=ITEMS)))) == expected
    assert list(read(saved(pd.DataFrame({"items": BASKETS})))) == expected
    assert (
        list(
            read(
                saved(pd.DataFrame([dict(zip("abcd", row, strict=False)) for row in BASKETS])),
                layout="baskets",
            )
        )
        == expected
    )
    with pytest.raises(zdd.InputError, match="damaged Parquet"):
        read(saved(pd.DataFrame({"items": BASKETS}))[:-20])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (
            as_csv(LONG),
            {},
            "columns are 'order', 'product', 'qty'. Pass basket='order', item='product'",
        ),
        (as_csv(LONG[1:]), {}, "basket='1', item='2', header=False"),
        ("1\t10\n1\t11\n2\t10\n3\t12\n", {}, "order lines"),
        ("1 0 1\n0 0 1\n1 1 1\n0 1 0\n", {}, "one-hot"),
        ("1 7 8\n2 9\n3 7\n4 8 9\n", {}, "start with their number"),
        (as_csv([["My baskets"], *BASKETS]), {}, "line 1: 'My baskets'.*header=True"),
        ("T9,a,b\nT3,b\nT5,a\nT1,b,a\n", {}, "row_ids='1'"),
        ("milk bread\nmilk\n", {}, "sep=' '"),
        (
            as_csv(LONG),
            {"basket": "order", "item": "sku"},
            "no column 'sku'; the columns are 'order'",
        ),
        (as_csv(LONG), {"basket": "order"}, "both basket= and item="),
        ("order,product\n1,a\n,b\n", COLUMNS, "line 3: the basket column 'order' is empty"),
        ("order,product\n1,a\n2,b,c\n", COLUMNS, "line 3: more cells"),
        (
            "order,product,w\n1,a,2\n1,b,3\n",
            COLUMNS | {"weights": "w"},
            "line 3: column 'w' has two values",
        ),
        ('a,b\nb,"a\na\nb\n', {}, "line 2: a quote is never closed"),
        ("a,b\n1,0\n-1,1\n", {"layout": "onehot"}, "line 3: '-1' in column 'a' is negative"),
        ("a,a\n1,0\n0,1\n", {}, "two columns are named 'a'"),
        (gzip.compress(b"1 2 3\n" * 1000, mtime=0)[:-12], {}, "truncated"),
        (lzma.compress(b"1 2 3\n" * 1000)[:-12], {}, "truncated"),
        (bytes(range(256)), {}, "binary file"),
        ("1 2\n1 -1 3 -1 -2\n", {}, "line 2: -1 marks a sequence file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_unclear_or_broken_is_named(content, options, cause, tmp_path):
    (tmp_path / "sales").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(zdd.InputError, match=f"sales.*{cause}"):
        zdd.read(tmp_path / "sales", **options)


def test_the_flags_in_a_message_work(cli):
    message = cli("mine", "-", "--min-count", 1, input=as_csv(LONG)).stderr
    flags = shlex.split(re.search(r"Pass (.*)", message)[1])
    assert flags == ["--basket", "order", "--item", "product"]
    assert (
        json.loads(cli("mine", "-", "--min-count", 1, "--json", *flags, input=as_csv(LONG)).stdout)[
            "size"
        ]
        == 15
    )


def test_a_missing_package_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match=r"\.\[excel\]"):
        read(as_workbook(BASKETS))


def test_heavy_packages_are_imported_only_when_used():
    program = "import sys, zdd; zdd.mine(zdd.read('examples/bakery.dat'), min_count=2).top(3); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pandas", "narwhals", "matplotlib", "bs4", "tqdm"} & set(loaded)


REAL_FILES = [
    ("groceries.csv", {}, 9835, 169, 10, 13_492),
    ("Market_Basket_Optimisation.csv", {}, 7501, 119, 15, 2666),
    ("Market_Basket_Optimisation_indexed_padded.csv", {}, 7501, 119, 15, 2666),
    (
        "Groceries_dataset.csv",
        {"basket": ["Member_number", "Date"], "item": "itemDescription"},
        14_963,
        167,
        15,
        750,
    ),
    (
        "online_retail_2010-12-01.csv",
        {"basket": ["InvoiceNo"], "item": "Description"},
        143,
        1343,
        8,
        43,
    ),
    ("mushrooms.csv", {"layout": "table"}, 8124, 118, 2000, 6573),
    ("supermarket.arff", {}, 4627, 124, 700, 2009),
    ("vote.arff", {}, 435, 34, 100, 6733),
    ("medical_sparse.arff", {}, 978, 1494, 30, 1334),
    ("contextPasquierWithNames.txt", {}, 5, 5, 2, 15),
]


@pytest.mark.parametrize(("name", "options", "rows", "items", "count", "size"), REAL_FILES)
def test_real_files(data_dir, cli, name, options, rows, items, count, size):
    path = data_dir / "userfiles" / name
    flags = [
        word
        for key, value in options.items()
        for word in (f"--{key}", *(value if isinstance(value, list) else [value]))
    ]
    assert (
        json.loads(cli("mine", path, "--min-count", count, "--json", *flags).stdout)["size"] == size
    )
    text = path.read_text(encoding="utf-8")
    copies = [
        path.read_bytes(),
        text.replace("\n", "\r\n\r\n").encode("utf-16"),
        gzip.compress(text.encode("utf-8-sig")),
    ]
    if name.endswith(".csv"):
        cells = list(csv.reader(io.StringIO(text)))
        copies += [
            SAVES[save](cells) for save in ("windows", "utf-16", "spaces", "all quoted", "padded")
        ]
        if options:
            with pytest.raises(zdd.InputError, match="layout is not certain"):
                zdd.read(path)
    for copy in copies:
        data = read(copy, **options)
        assert (data.n_rows, len(data.items), zdd.mine(data, min_count=count).size) == (
            rows,
            items,
            size,
        )


def shop(n_rows=200):
    rng = random.Random(0)
    return [
        rng.sample(["milk", "egg", "tea", "jam", "ham", "rye"], rng.randint(1, 4))
        for _ in range(n_rows)
    ]


@pytest.mark.parametrize(
    ("written", "ignore"),
    [
        (lambda n, row: [len(row), *row], ["1"]),
        (lambda n, row: [1000 + n % 30, *row], ["1"]),
        (lambda n, row: [["ann", "bob"][n % 2], *row], ["1"]),
        (lambda n, row: [n + 1, f"2024-01-{n % 28 + 1:02}", *row], ["2"]),
        (lambda n, row: [f"C{n % 9}", "2024-01-01", *row], ["1", "2"]),
        (lambda n, row: [49 if n == 50 else n, *row], ["1"]),
        (lambda n, row: [*row, n + 1], ["last"]),
    ],
)
def test_columns_that_hold_no_items(written, ignore):
    text = as_csv(written(n, row) for n, row in enumerate(shop()))
    advice = re.escape(f"ignore={ignore}")
    with pytest.raises(zdd.InputError, match=advice):
        read(text)
    with pytest.warns(UserWarning, match=advice):
        read(text, layout="baskets")
    assert list(read(text, ignore=ignore)) == list(map(set, shop()))


def test_sorted_baskets_are_baskets():
    assert list(read(as_csv(map(sorted, shop())))) == list(map(set, shop()))


def order_lines(fields, orders):
    rng = random.Random(0)
    return "".join(
        " ".join(map(str, [order, *(rng.randint(*field) for field in fields)])) + "\n"
        for order in orders
    )


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (as_csv([["V1", "V2", "V3"], *LONG[1:]]), {}, "not certain. The columns are 'V1'"),
        ("P1,P2,P3\n2,0,1\n0,3,1\n1,1,0\n", {}, "not certain"),
        ("rep,n,y,?\ndem,y,n,y\nrep,?,?,?\ndem,n,?,n\n" * 9, {}, "not certain"),
        ('TID,Items\n1,"milk,egg"\n2,egg\n', {}, "Pass item='Items', item_sep=','"),
        (as_workbook([["milk,egg"], ["egg"]]), {}, "Pass item='1', item_sep=',', header=False"),
        ("['milk', 'egg']\n['egg']\n", {}, "line 1.*list written as text"),
        ("{milk,egg}\n{egg}\n", {}, "list written as text"),
        ('{"items":["milk","egg"]}\n', {}, "list written as text"),
        ('milk,egg\n"7 inch,milk\negg\n12" pizza,egg\nmilk\n', {}, "line 2: a quote is never"),
        (
            'milk,egg\n"7 inch,milk\negg\npizza 12",egg\nmilk\n',
            {},
            "line 2: an item has a line break",
        ),
        ("order,product\n1,a\nNA,b\n", COLUMNS, "line 3: the basket column 'order' is empty"),
        ("order,product\n1,a\norder,product\n2,b\n", COLUMNS, "line 3: this repeats the header"),
        ("id,a,b\n1,1,0\n2,1,1\nTotal,2,1\n", {"layout": "onehot"}, "line 4: .* totals"),
        ("March\na,b\nc,d,j\ne,f\ng,a\nh,i\n", {}, "line 1: 'March'.*header=True"),
        (order_lines([(100, 900)], [7] * 40 + [8] * 5), {}, "order lines"),
        (order_lines([(1, 90), (1, 3)], [n * 7 % 40 for n in range(99)]), {}, "order lines"),
        (order_lines([(1, 90)] * 5, [500 + n // 3 for n in range(99)]), {}, "order lines"),
        ('order,product\n1,"a\nb"\n,c\n', COLUMNS, "line 4: the basket column"),
        ("@relation r\n@attribute a {x}\n@data\nx,{3}\n", {}, "line 4: .3. is an instance weight"),
        (
            "café,egg\n".encode() + b"caf\xe9\n",
            {},
            "line 2: not valid utf-8. Save all of it in one",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_would_be_misread_is_refused(content, options, cause, tmp_path):
    test_what_is_unclear_or_broken_is_named(content, options, cause, tmp_path)


def test_a_zip_archive_is_named():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("a.csv", "a,b\n")
    with pytest.raises(zdd.InputError, match="zip archive"):
        read(content.getvalue())


@pytest.mark.parametrize("mark", ["NA", "NaN"])
def test_marks_for_missing_cells(mark):
    assert list(read(as_csv([*row, *[mark] * (4 - len(row))] for row in shop()))) == list(
        map(set, shop())
    )
    assert read(f"cap,rings\nflat,2\nflat,{mark}\n", layout="table").items == (
        "cap=flat",
        "rings=2",
    )


def test_na_that_may_be_meant_warns():
    with pytest.warns(UserWarning, match="line 3: 'NA' in column 'region'"):
        assert read("region\nEU\nNA\n", layout="table").items == ("region=EU",)
    with pytest.warns(UserWarning, match="'nan' pads no rows"):
        assert read("nan,dal\ndal\ndal,nan\n").count(["nan"]) == 2


def test_rows_of_empty_cells():
    assert list(read("a,b\nx,\n,\n\n,x\n,\n")) == [{"a"}, set(), {"b"}]
    assert list(read("a,b\n,\nx,\n", layout="table")) == [set(), {"a=x"}]
    assert list(read("a,b\n1,0\n,\n0,1\n")) == [{"a"}, {"b"}]


def test_a_title_above_a_numbered_header():
    assert read("Report\nItem 1,Item 2\na,b\nb\nb,a\n", header=True).items == ("a", "b")


def test_one_hot_with_ids_last():
    data = read("milk,egg,id\n1,0,1\n1,1,2\n0,1,3\n")
    assert (data.items, data.rows(["egg"])) == (("egg", "milk"), ["2", "3"])


def test_a_first_column_that_counts_may_be_data():
    text = "size,cap\n1,a\n2,b\n3,a\n4,b\n"
    with pytest.warns(UserWarning, match="'size' counts the rows"):
        assert read(text, layout="table").items == ("cap=a", "cap=b")
    assert read(text, layout="table", columns=["size", "cap"]).count(["size=2"]) == 1


def test_tabs_beside_commas_in_names():
    text = "milk, whole\teggs, large\neggs, large\nmilk, whole\neggs, large\tmilk, whole\n"
    assert read(text).items == ("eggs, large", "milk, whole")


def test_decimal_mark_for_bins():
    text = "w;c\n1,100;a\n1,200;a\n1,300;a\n"
    assert read(text, bins=2, decimal=",").count(["w=(1.2, inf]"]) == 1


@pytest.mark.parametrize("name", ["chess", "mushroom", "connect", "retail", "BMS-WebView-1"])
def test_shuffled_fimi_is_fimi(data_dir, name, tmp_path):
    rng = random.Random(0)
    lines = rng.sample((data_dir / "fimi" / f"{name}.dat").read_text().splitlines(), 2000)
    rows = [list(map(int, line.split())) for line in lines]
    for written in (rows, [rng.sample(row, len(row)) for row in rows]):
        (tmp_path / "rows").write_text(as_csv(written, " "))
        assert (
            list(zdd.read(tmp_path / "rows"))
            == list(read(as_csv(written, " ")))
            == list(map(set, rows))
        )


@pytest.mark.parametrize("sep", "\t;|")
def test_items_with_commas_are_not_split_on_them(sep):
    items = ["milk", "nuts,salted", "1,5l cola", "jam", "tea, green", "egg"]
    for rng in map(random.Random, range(40)):
        pool = rng.sample(items, 4)
        rows = [rng.sample(pool, rng.randint(1, 4)) for _ in range(12)]
        text = "".join(sep.join(row) + "\n" for row in rows)
        assert list(read(text, layout="baskets", header=False)) == list(map(frozenset, rows))


def test_a_file_that_two_separators_fit_is_refused():
    with pytest.raises(zdd.InputError, match="pass sep=',' or sep=';'"):
        read("a,b;c\nd;e;f,g\nh,i,j;k\n")


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(",;\t|", 2)))
def test_a_separator_that_changes_is_named(first, second):
    baskets = [["a", "b"], ["b", "c", "a"]] * 100
    with pytest.raises(zdd.InputError, match="line 201: this line is parted by"):
        zdd.read(io.StringIO(as_csv(baskets, first) + as_csv(baskets, second)))
    lines = as_csv([["order", "item"]] + [[1, "milk"], [2, "egg"]] * 100, first)
    with pytest.raises(zdd.InputError, match="line 202: this line is parted by"):
        zdd.read(io.StringIO(lines + as_csv([[3, "egg"]], second)), basket="order", item="item")


@pytest.mark.parametrize("other", ["CAFÉ AU LAIT", "cafe\u0301 au lait", "café\xa0au lait"])
def test_items_spelled_nearly_alike_get_a_warning(other):
    with pytest.warns(UserWarning, match="letter case or Unicode form"):
        data = zdd.read(io.StringIO(f"tea,café au lait\n{other},tea\n"))
    assert set(data.items) == {"tea", "café au lait", other}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("piece", [1, 7])
def test_the_pieces_of_a_text_do_not_show(piece, encoding, end, monkeypatch):
    monkeypatch.setattr("zdd._io.readers.source.PIECE", piece)
    rows = [["tea", "jam"], ["jam", "thé"], ["thé", "tea", "jam"], ["tea"]] * 3
    data = zdd.read(io.BytesIO(as_csv(rows, end=end).encode(encoding)))
    assert list(data) == list(map(frozenset, rows))


def test_a_bad_byte_far_down_is_found():
    content = "thé,jam\n".encode() * 200_000 + "thé\n".encode("windows-1252")
    with pytest.raises(
        zdd.InputError, match=r"line 200001: not valid utf-8\. Save all of it in one"
    ):
        zdd.read(io.BytesIO(content), layout="baskets")
    with pytest.raises(zdd.InputError, match="line 200001: not valid utf-8"):
        zdd.read(io.BytesIO(content), layout="baskets", encoding="utf-8")


def test_more_items_than_a_columns_narrow_codes_can_number():
    names = [f"c{n}" for n in range(300)]
    text = "\n".join([",".join(names), ",".join("10" * 150), ",".join("01" * 150)])
    assert list(zdd.read(io.StringIO(text))) == [set(names[::2]), set(names[1::2])]

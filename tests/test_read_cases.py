"""Files that are easy to misread, and the options for what people bring."""

import ast
import csv
import io
import random
import re
import warnings
from contextlib import suppress

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zdd

LINES = {"basket": "order", "item": "product"}


def read(text, encoding_="utf-8", **options):
    """` / ` ends a line. What was inferred must give the same rows again."""
    content = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode(encoding_)
    data = zdd.read(io.BytesIO(content), **options)
    again = zdd.read(io.BytesIO(content), **data.read_options)
    assert (list(again), again.rows([]), again.read_options) == (
        list(data),
        data.rows([]),
        data.read_options,
    )
    assert all(data.read_options[name] == value for name, value in options.items())
    return data


def rows(spelled):
    return [frozenset(row.split()) for row in spelled.split("/")]


def hint_in(error):
    found = re.search(r"[Pp]ass ((?:\w+=(?:'[^']*'|\[[^\]]*\]|\w+)(?:, )?)+)", str(error))
    call = ast.parse(f"read({found[1] if found else ''})", mode="eval").body
    return {option.arg: ast.literal_eval(option.value) for option in call.keywords}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,2 / 2,3 / 3,4 / 4,1", {"layout": "baskets", "header": False}, "1 2/2 3/3 4/4 1"),
        ("B1,B2,B3 / B4,B5 / B5 / B4", {}, "B1 B2 B3/B4 B5/B5/B4"),
        ("nan,dal,rice / nan,dal / dal,nan", {}, "nan dal rice/nan dal/dal nan"),
        ("#py,#rust / #go,#py / #py / 2024", {}, "#py #rust/#go #py/#py/2024"),
        ("order,product / 1,NA / 1,tea", LINES | {"missing": []}, "NA tea"),
        ("order,product / 1,NA / 1,- / 2,", LINES | {"missing": ["-"]}, "NA/"),
        (
            "id,items / 1,tea;jam / 2,tea / 3,jam;egg;tea",
            {"item": "items", "item_sep": ";"},
            "tea jam/tea/jam egg tea",
        ),
        (
            """id,items / 1,"['tea', 'jam']" / 2,"[""tea""]" / 3,[]""",
            {"item": "items"},
            "tea jam/tea/",
        ),
        (
            "V1,V2,tea,jam / tea,jam,1,1 / jam,,0,1 / tea,,1,0",
            {"columns": ["tea", "jam"]},
            "tea jam/jam/tea",
        ),
        ("'a','b' / 'b'", {}, "a b/b"),
        ("a,b,c / x,y / y,x / x", {}, "a b c/x y/y x/x"),
        (
            "stock,carrot / onion,leek,celery / leek,onion",
            {},
            "stock carrot/onion leek celery/leek onion",
        ),
        ("0,1,2 / 1,2,7 / 2,, / 9,1,", {}, "1 2 7/2/9 1"),
        ("Item 1,Item 2,Store / tea,jam,N / tea,,S / jam,egg,N", {}, "tea jam/tea/jam egg"),
        (
            '''id,items / 1,[1 2] / 2,set() / 3,"[np.str_('a'), np.int64(7)]"''',
            {"item": "items"},
            "1 2//a 7",
        ),
        ("PAR1,TP53 / TP53", {}, "PAR1 TP53/TP53"),
        ("salmon,rice / tea,jam / jam / egg,tea", {}, "salmon rice/tea jam/jam/egg tea"),
        ("order,product,n / 1,tea,2 / 1,jam,-1 / 2,jam,0", LINES | {"quantity": "n"}, "tea"),
        ("order,product / 1,tea / 2,tea / Exported by till 4", LINES | {"footer": 1}, "tea/tea"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*pads no rows")
def test_the_right_rows(text, options, expected):
    assert list(read(text, **options)) == rows(expected)


def test_an_item_may_start_like_a_total():
    data = read("product,order / tea,1 / Total 0% yoghurt,2", **LINES)
    assert data.items == ("Total 0% yoghurt", "tea")


def test_a_comment_renames_no_item():
    assert read("#@ITEM=1=old / 1 2").items == (1, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,items / 1,tea;jam / 2,tea / 3,jam;egg;tea", "tea jam/tea/jam egg tea"),
        (
            "nota,tanggal,barang / N1,2024-01-05,teh / N1,2024-01-05,roti / N2,2024-01-06,teh",
            "teh roti/teh",
        ),
        (
            "Date,Receipt,Item 1,Item 2 / 2024-01-05,1,tea,jam / 2024-01-05,2,egg,tea",
            "tea jam/egg tea",
        ),
        (
            'id,items / 1,"tea,jam" / 2,tea / 3,"jam,egg" / 4,"egg,tea"',
            "tea jam/tea/jam egg/egg tea",
        ),
        ('order,product / 1,"a,x" / 1,"a,y" / 2,"a,x" / 2,"b,y" / 3,"b,x"', "a,x a,y/a,x b,y/b,x"),
        ("1 1 5 / 1 1 8 / 2 2 5 / 3 3 8 / 3 3 9", "5 8/5/8 9"),
        ("# shop, May / tea jam / tea egg jam / egg tea", "tea jam/tea egg jam/egg tea"),
    ],
)
def test_a_hint_gives_the_right_rows(text, expected):
    try:
        data = read(text)
    except zdd.InputError as error:
        data = read(text, **hint_in(error))
    assert list(data) == rows(expected)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (
            "order,item / 1,milk,2 / 1,egg,1",
            {"basket": "order", "item": "item"},
            "line 2: more cells",
        ),
        ("order,product,n / 1,tea,1 / 2,jam / 3,egg,1", LINES, "line 3: fewer cells"),
        ("order,product / 1,tea / 2,tea / Exported by till 4", LINES, "line 4.*footer=1"),
        ("V1,V2,tea,jam / tea,jam,1,1 / jam,,0,1 / tea,,1,0", {}, "not certain"),
        ("tea,jam / 1,0 / 1,#DIV/0! / 0,1", {}, "line 3: '#DIV/0!' in column 'jam'"),
        ("tea,jam / -,- / 1,0 / 1,1", {}, "line 2: this is a rule"),
        ("``` / order,product / 1,tea / 2,jam / ```", LINES, "line 5"),
        (
            "id,tea,jam / a,1,0 / b,0,1 / c,1,1 / All,2,2",
            {},
            "line 5: '2' in column 'tea' is no flag",
        ),
        pytest.param(
            "tea,jam / " + "1,0 / 1,1 / " * 300 + "600,300", {}, "line 602.*no flag", id="totals"
        ),
        pytest.param(
            "a,b,c / c,a,b / b,a / " * 200 + "a,NA,NA", {}, "line 601: 'NA' is twice", id="padding"
        ),
        (
            "Item 1,Item 2 / tea,jam / egg, / Item 1,Item 2 / jam,egg",
            {},
            "line 4: this repeats the header",
        ),
        ("order,product,n / 1,tea,2 / 1 Total,,2 / 2,jam,1", LINES, "line 3: '1 Total' looks like"),
        ("1,2.0,3.0 / 2,3.0, / 3,1.0, / 2,,", {}, "would be two items"),
        ("id,items / 1,tea;jam / 2,tea / 3,jam;egg;tea", {"item": "items"}, "item_sep=';'"),
        ("user,movie,rating / 1,10,5 / 1,11,3 / 2,10,4 / 2,12,4", {}, "The first rows are"),
        ("order,stock,name / 1,50,tea / 1,20,jam / 2,49,tea / 2,7,egg", {}, "The first rows are"),
        ("1 2 3:9:2 3 4", {}, "SPMF's utility format"),
        ("1(0.5) 2(0.1)", {}, "SPMF's uncertain format"),
        (
            "order,product,shop / 1,tea,A / 1,jam,B",
            LINES | {"classes": "shop"},
            "line 3.*two values",
        ),
        ("order,product,shop / 1,tea,A / 2,jam,", LINES | {"classes": "shop"}, "line 3.*no class"),
        ("order,product,n / 1,tea,some", LINES | {"quantity": "n"}, "line 2: 'some'.*no quantity"),
    ],
)
def test_refusals(text, options, cause):
    with pytest.raises(zdd.InputError, match=cause):
        read(text, **options)


@pytest.mark.parametrize(("cell", "cause"), [("#REF!", "#REF! in B3"), ("=A2+0", "B3")])
def test_a_bad_cell_of_a_sheet_is_named(cell, cause):
    book = openpyxl.Workbook()
    for row in (["tea", "jam"], [1, 0], [1, cell], [0, 1]):
        book.active.append(row)
    book.save(content := io.BytesIO())
    with pytest.raises(zdd.InputError, match=cause):
        read(content.getvalue())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("молоко;хлеб / хлеб;чай", "cp1251"),
        ("masło;żółty;mąka / masło", "cp1250"),
        ("牛奶,面包 / 面包", "gbk"),
        ("חלב,לחם / לחם,ביצים", "cp1255"),
        ("حليب,خبز / خبز,شاي", "cp1256"),
        ("牛奶,麵包 / 麵包,雞蛋", "cp950"),
        ("£20 VOUCHER,tea / tea", "cp1252"),
        ("crème,pain / pain", "cp1252"),
        ("tea,jam / jam,tea / tea / " * 250_000 + "thé,tea", "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_code_pages(text, encoding):
    assert set(read(text, encoding).items) == set(re.split("[,;]| / ", text))


def test_a_frames_index_is_its_row_ids(tmp_path):
    frame = pd.DataFrame({"tea": [1, 0], "jam": [1, 1]})
    for one in (frame.set_axis(pd.Index([7, 9], name="till")), pd.concat([frame, frame])):
        one.to_parquet(tmp_path / "flags")
        data = zdd.read(tmp_path / "flags")
        assert (data.items, data.rows([])) == (("jam", "tea"), list(one.index))


def test_arff_as_weka_reads_it():
    many = ",".join(f"'v {n}'" for n in range(38))
    text = (
        "@relation r\n@attribute a{x,y}\n@attribute n integer [1,10]\n@attribute d date 'yyyy-MM'\n"
        f"@attribute\tb\t{{u,{many},'men\\'s shoes','milk 2\\%','?'}}\n@data\n"
        "x,1.9,2024-01,u % note\ny\t1.2\t2024-02\t'men\\'s shoes'\n{1 5,3 'milk 2\\%'}\n?,1.2,?,'?'\n"
    )
    assert list(read(text, columns=["a", "b"])) == [
        {"a=x", "b=u"}, {"a=y", "b=men's shoes"}, {"a=x", "b=milk 2%"}, {"b=?"},
    ]  # fmt: skip
    cut = list(read(text, columns=["n"], bins=2))
    assert cut[0] == cut[2] != cut[1] == cut[3]


ARFF_PARTS = [*"{}'\"\\%,? \t\nxy01", "@attribute ", "@data\n", " numeric", " string", "{x,y}", "é"]


@settings(max_examples=1500)
@given(
    st.lists(
        st.tuples(st.integers(12, 90), st.sampled_from(ARFF_PARTS), st.integers(0, 2)), max_size=4
    )
)
def test_damaged_arff_is_read_or_refused(edits):
    text = (
        "@relation r\n@attribute a {x,y}\n@attribute b {0,1}\n@data\nx,1\n'y',0\n{0 y,1 1}\n?,1\n"
    )
    for at, part, n_replaced in edits:
        text = text[:at] + part + text[at + n_replaced :]
    with suppress(zdd.InputError), zdd.limits(timeout=5):
        assert zdd.read(io.StringIO(text)).n_rows <= len(text.partition("@data")[2].splitlines())


@given(
    st.lists(st.lists(st.text('ab,;"\n é', max_size=70), min_size=2, max_size=2), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
@pytest.mark.filterwarnings("ignore")
def test_cells_are_split_as_by_pythons_csv(cells, end, quoting):
    lines = [[*"abc", "order", *"def", "product", *"ghi"]]
    lines += [
        [note, "", n, n, n, note, "", item, note, n, ""] for n, (note, item) in enumerate(cells)
    ]
    csv.writer(text := io.StringIO(), lineterminator=end, quoting=quoting).writerows(lines)
    data = zdd.read(io.BytesIO(text.getvalue().encode()), **LINES, sep=",", footer=0)
    assert list(data) == [{row[1].strip()} - {""} for row in cells]


def file_of(baskets, layout, rng):
    items = sorted(set().union(*baskets))
    prefix = rng.choice(["", "T"])
    ids = [f"{prefix}{n + 1}" for n in range(len(baskets))]
    key, product = rng.choice([("order", "product"), ("InvoiceNo", "Item"), ("bon", "ware")])
    pairs = list(zip(ids, baskets, strict=True))
    return {
        "baskets": baskets,
        "numbered": [
            ["Receipt", *(f"Item {n + 1}" for n in range(5))],
            *([n, *row] for n, row in pairs),
        ],
        "long": [[key, product], *([n, item] for n, row in pairs for item in row)],
        "dated": [
            ["when", key, "qty", product],
            *(
                [f"2024-01-0{1 + at // 9 % 9}", n, rng.randint(1, 3), item]
                for at, (n, row) in enumerate(pairs)
                for item in row
            ),
        ],
        "onehot": [items, *([int(item in row) for item in items] for row in baskets)],
        "cell": [["id", "items"], *([n, "|".join(row)] for n, row in pairs)],
        "list": [["id", "items"], *([n, str(row)] for n, row in pairs)],
    }[layout]


@pytest.mark.parametrize(
    "layout", ["baskets", "numbered", "long", "dated", "onehot", "cell", "list"]
)
def test_a_file_is_right_or_its_hint_is_or_it_has_none(layout):
    words, n_read = ["tea", "jam", "egg", "whole milk", "rye bread", "salt", "rice", "crème"], 0
    for seed in range(150):
        rng = random.Random(seed)
        baskets = [
            rng.sample(words, rng.randint(1 + (not n), 5)) for n in range(rng.choice([4, 9, 60]))
        ]
        dialect = {"delimiter": rng.choice(",;\t"), "lineterminator": rng.choice(["\n", "\r\n"])}
        csv.writer(text := io.StringIO(), **dialect).writerows(file_of(baskets, layout, rng))
        options = {}
        for _ in range(3):
            try:
                with warnings.catch_warnings(action="ignore"):
                    data = zdd.read(io.StringIO(text.getvalue()), **options)
            except zdd.InputError as error:
                options |= hint_in(error)
                assert hint_in(error) or "The first rows are" in str(error)
            else:
                assert list(data) == list(map(frozenset, baskets)), (text.getvalue(), options)
                n_read += 1
                break
    assert n_read > (80 if layout == "dated" else 130)


ORDERS = pd.DataFrame(
    {
        "order": [1, 1, 2, 1, 3],
        "product": ["tea", "jam", "tea", "egg", "jam"],
        "year": [1, 1, 1, 2, 2],
    }
)
BASKETS = rows("tea jam egg/tea/jam")


def test_a_basket_may_span_files(tmp_path):
    ORDERS[:3].to_csv(tmp_path / "a.csv", index=False)
    ORDERS[3:].iloc[:, ::-1].to_csv(tmp_path / "b.csv", index=False, sep=";")
    (tmp_path / "_SUCCESS").touch()
    for source in (tmp_path, tmp_path / "*.csv", [tmp_path / "a.csv", tmp_path / "b.csv"]):
        assert list(zdd.read(source, **LINES)) == BASKETS
    (tmp_path / "c.csv").write_text("order,product\n4,tea\n,jam\n")
    with pytest.raises(zdd.InputError, match=r"c\.csv, line 3"):
        zdd.read(tmp_path, **LINES)


def test_files_that_differ(tmp_path):
    (tmp_path / "0.csv").write_text("\n")
    (tmp_path / "a.csv").write_text("1,tea,jam\n2,egg\n3,tea,egg\n4,jam\n")
    (tmp_path / "b.csv").write_text("tea,jam\negg,tea\negg\n")
    with pytest.raises(zdd.InputError, match=r"b\.csv: its row_ids would be None"):
        zdd.read(tmp_path)
    ORDERS[:3].to_parquet(tmp_path / "a.csv")
    ORDERS[3:].to_csv(tmp_path / "b.csv", index=False)
    assert list(zdd.read(tmp_path, **LINES)) == BASKETS


def test_partitioned_parquet(tmp_path):
    ORDERS.to_parquet(tmp_path, partition_cols=["year"])
    assert list(zdd.read(tmp_path, **LINES)) == BASKETS
    data = zdd.read(tmp_path, basket=["year", "order"], item="product", classes="year")
    assert (data.rows(["jam"]), list(data.classes)) == ([(1, 1), (2, 3)], [1, 1, 2, 2])


@pytest.mark.parametrize("kind", ["stream", "dataset", "scanner", "lazy", "duckdb", "dask"])
def test_streams(kind):
    import dask.dataframe
    import duckdb
    import polars

    table = pa.Table.from_pandas(ORDERS)
    stream = {
        "stream": lambda: table.to_reader(2),
        "dataset": lambda: pyarrow.dataset.dataset(table),
        "scanner": lambda: pyarrow.dataset.dataset(table).scanner(batch_size=2),
        "lazy": lambda: polars.from_arrow(table).lazy(),
        "duckdb": lambda: duckdb.from_arrow(table),
        "dask": lambda: dask.dataframe.from_pandas(ORDERS, npartitions=3),
    }[kind]()
    assert list(zdd.Dataset.from_long(stream, **LINES)) == BASKETS


def test_classes_go_with_their_rows():
    data = zdd.Dataset(rows("tea jam/tea/egg"), classes=["a", "b", "a"], weights=[1, 2, 3])
    merged = data.aggregate({"jam": "food", "egg": "food"})
    assert (list(merged), merged.count(["food"])) == (rows("tea food/tea/food"), 4)
    data.save(content := io.BytesIO())
    for kept in (merged, data.drop(["tea"]), zdd.load(io.BytesIO(content.getvalue()))):
        assert list(kept.classes) == ["a", "b", "a"]
    assert list(data.subset([False, True, True]).classes) == ["b", "a"]
    assert {name: list(part) for name, part in data.split().items()} == {
        "a": rows("tea jam/egg"),
        "b": rows("tea"),
    }
    assert read("tea,jam,kind / 1,0,a / 1,1,b", classes="kind").items == ("jam", "tea")


def test_the_command_says_how_it_read(cli):
    done = cli("describe", "-", input="tea;jam\njam\n")
    assert re.match("zdd: read with --layout baskets .*--sep ';'", done.stderr)


def test_a_year_of_real_orders(data_dir):
    path, columns = (
        data_dir / "userfiles/online_retail.csv.xz",
        {"basket": "InvoiceNo", "item": "StockCode"},
    )
    with warnings.catch_warnings(action="ignore"):  # some codes differ only in letter case
        every, sold = (
            zdd.read(path, **columns, **more)
            for more in ({}, {"quantity": "Quantity", "classes": "Country"})
        )
    assert (every.n_rows, len(every.items), sold.n_rows, len(sold.items)) == (
        25_900,
        4_070,
        20_728,
        3_941,
    )
    assert sold.split()["United Kingdom"].n_rows == 18_786


def test_a_separator_means_nothing_to_parquet(tmp_path):
    pd.DataFrame({"tea": [True, False], "jam": [True, True]}).to_parquet(tmp_path / "flags")
    assert list(zdd.read(tmp_path / "flags", sep=",")) == [{"tea", "jam"}, {"jam"}]

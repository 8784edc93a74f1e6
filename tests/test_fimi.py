import io
import random
from collections import Counter

import pytest

import zdd

ROWS = [{1, 2, 30}, {2}, {0, 1234567}]


def read(text):
    return zdd.read(io.BytesIO(text))


@pytest.mark.parametrize(
    "text",
    [
        b"1 2 30\n2\n0 1234567\n",
        b"30 2 1 2\n2\n1234567 0",
        b"1 2 30 \r\n2 \r\n0 1234567 \r\n",
        b"1 2 30\r2\r0 1234567\r",
        b"\xef\xbb\xbf1\t2\t30\n\n  \n 2\n0   1234567\n\n",
    ],
)
def test_ways_to_save_the_same_rows(text, simd):
    assert list(read(text)) == ROWS


@pytest.mark.parametrize("digits", [1, 3, 7, 8, 19])
def test_random_files(digits, simd, tmp_path):
    rng = random.Random(digits)
    rows = [
        [rng.randrange(10 ** rng.randint(1, digits)) for _ in range(rng.choice([1, 2, 9, 70]))]
        for _ in range(4000)
    ]
    rows.append(list(range(40_000)))  # longer than a piece
    text = "".join(" ".join(map(str, row)) + rng.choice(["\n", " \n", "\r\n"]) for row in rows)
    (tmp_path / "rows.dat").write_bytes(text.encode())
    data = zdd.read(tmp_path / "rows.dat")
    assert list(data) == list(map(set, rows))
    assert data.items == tuple(sorted(set().union(*rows)))


def test_no_rows():
    assert (read(b"").n_rows, read(b"\n \n").items) == (0, ())


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("token", [b"x7", b"1.5", b"-4", b"18446744073709551616"])
def test_a_malformed_line_is_named(token, line_end, tmp_path):
    (tmp_path / "bad.dat").write_bytes((b"1 22 3" + line_end) * 50_000 + b"4 " + token + line_end)
    with pytest.raises(zdd.InputError, match=rf"bad\.dat, line 50001: '{token.decode()}'"):
        zdd.read(tmp_path / "bad.dat")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(zdd.InputError, match=r"nowhere\.dat: No such file"):
        zdd.read(tmp_path / "nowhere.dat")
    with pytest.raises(zdd.InputError, match="directory"):
        zdd.read(tmp_path)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_share_a_file(threads, tmp_path):
    """Each run of lines has numbers of its own, small and large, and numbers that others have."""
    rng = random.Random(0)
    rows = [[*rng.sample(range(50), 9), 100 + n // 5000, 10**12 - n // 7000] for n in range(70_000)]
    lines = [" ".join(map(str, row)) + rng.choice(["\n", "\r\n"]) for row in rows]
    (path := tmp_path / "rows.dat").write_text("\ufeff" + "".join(lines))
    with zdd.limits(threads=threads):
        data = zdd.read(path, layout="fimi")
        assert list(data) == list(map(set, rows))
        singles = zdd.mine(data, min_count=1, max_length=1)
        assert dict(singles.tuples()) == Counter((item,) for row in rows for item in row)
        lines[50_000], lines[69_000] = "1 x\n", "y\n"
        path.write_text("".join(lines))
        with pytest.raises(zdd.InputError, match="line 50001: 'x'"):
            zdd.read(path, layout="fimi")


@pytest.mark.parametrize("threads", [1, 5])
def test_one_row_too_long_to_share(threads, tmp_path):
    (tmp_path / "row.dat").write_text("3 1 2 " * 400_000)
    with zdd.limits(threads=threads):
        data = zdd.read(tmp_path / "row.dat")
    assert (list(data), data.count([3])) == ([{1, 2, 3}], 1)

import csv

import oracle


def test_a_sweep_goes_on_past_limits(cli, tmp_path):
    rows, _ = oracle.shaped_rows(0, 60, 300, 0.6)
    (tmp_path / "rows.dat").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))

    def sweep(*arguments):
        done = cli(
            "sweep", "rows.dat", "--min-count", 2, 61, "-o", "runs.csv", *arguments, cwd=tmp_path
        )
        assert done.returncode == 0, done.stderr
        with (tmp_path / "runs.csv").open() as file:
            return [(run["method"], run["status"], run["size"]) for run in csv.DictReader(file)]

    assert sweep("--method", "zbdd", "rowwise", "--timeout", 0.2, "--plot", "runs.png") == [
        ("zbdd", "timeout", ""),
        ("zbdd", "ok", "0"),
        *[("rowwise", "unsupported", "")] * 2,
    ]
    assert (tmp_path / "runs.png").read_bytes().startswith(b"\x89PNG")
    assert sweep("--target", "closed", "--max-memory", "2M") == [
        ("auto", "memory", ""),
        ("auto", "ok", "0"),
    ]

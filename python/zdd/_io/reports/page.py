"""One page that needs no other file. Its table is DataTables, and its graph vis-network."""

import re
from itertools import chain, pairwise
from typing import Any
lazy import html
lazy import json
lazy import pathlib

from zdd import _core
from zdd._basics.extras import folder_of
from zdd._basics.wording import counted
from zdd._io.files import Destination, writing
from zdd._io.lines import lines_of
from zdd._io.reports.report import COLUMNS, Report, separator, shown

MOST_ROWS, MOST_ENTRIES = 200_000, 5_000_000
# The page has room for the measures that people read.
LEFT_OUT = (
    "antecedent support",
    "consequent support",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
)


def _script(path: Any) -> str:
    """Nothing in it may end its element, or ask for another file."""
    code = re.sub(r"(?m)^//# sourceMappingURL=.*", "", path.read_text("utf-8"))
    return re.sub(r"(?i)<(?=/script|!--)", r"\\x3c", code)


def _libraries() -> dict[str, str]:
    tables = pathlib.Path(folder_of("itables", "html"), "html")
    graphs = sorted(pathlib.Path(folder_of("pyvis", "html")).glob("lib/vis-*/vis-network.min.js"))
    # It is a module, which only another file could import.
    export = r"export\{[^}]*?([\w$]+) as jQuery[^}]*\}"
    table_code, found = re.subn(
        export, r"window.DataTable=\1.fn.dataTable", _script(tables / "dt_bundle.js")
    )
    if not (found and graphs):
        raise ImportError(
            "this version of itables or pyvis is not known; install itables==2.9.2 and pyvis==0.3.2"
        )
    style = (tables / "dt_bundle.css").read_text("utf-8")
    return {"table_style": style, "table_code": table_code, "graph_code": _script(graphs[-1])}


def _as_json(value: Any) -> str:
    return str(json.dumps(value)).replace("<", "\\u003c")


def write(report: Report, path: Destination) -> None:
    report.require_at_most(MOST_ROWS, "a page")
    parts, names, batches = _libraries(), report.names(), map(shown, report.batches)
    first = next(batches)
    columns = [name for name in first if name not in LEFT_OUT]
    are_sets = [COLUMNS[name].style == "items" for name in columns]
    joints = ["[" * (1 + are_sets[0])]
    joints += ["]" * before + "," + "[" * after for before, after in pairwise(are_sets)]
    positions = dict(zip(names, range(len(names)), strict=True))
    codes = [str(positions.get(code, "")) for code in range(len(report.items))]
    writer = _core.TableWriter([*joints, "],\n"], codes, ",", "")
    content = {
        "noun": report.noun,
        "order": report.order,
        "names": list(names.values()),
        "between": separator(names.values()),
        "columns": [{"name": name, **COLUMNS[name]._asdict()} for name in columns],
    }
    here = pathlib.Path(__file__).parent
    parts |= {
        "title": html.escape(counted(report.size, report.noun)),
        "about": "".join(
            f"<dt>{key}</dt><dd>{html.escape(text)}</dd>" for key, text in report.about()[1:]
        ),
        "content": _as_json(content),
        "page_code": _script(here / "page.js"),
    }
    above, below = (
        re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], half).encode()
        for half in (here / "page.html").read_text("utf-8").split("{{rows}}")
    )
    lines, entries = [above], 0
    for batch in chain([first], batches):
        cells = [batch[name] for name in columns]
        if (
            entries := entries + sum(sets.n_entries for sets in cells[: sum(are_sets)])
        ) > MOST_ENTRIES:
            raise ValueError(
                f"a page holds {MOST_ENTRIES:,} items in all its rows. Choose fewer with top"
            )
        lines.append(lines_of(writer, cells).replace(b"inf", b"Infinity").replace(b"nan", b"NaN"))
    with writing(path) as file:
        file.writelines([*lines, below])

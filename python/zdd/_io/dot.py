"""Diagrams in Graphviz's language, drawn as Loekito and Bailey draw them."""

from collections import defaultdict

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.wording import item_text, number

MOST_NODES = 100_000


def quoted(label: object) -> str:
    """Graphviz reads backslashes and entities inside quotes too."""
    text = item_text(label).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{text}"'


def require_drawable(node_count: int) -> None:
    if node_count > MOST_NODES:
        raise ValueError(
            f"to_dot draws up to {MOST_NODES:,} nodes, and this diagram has {node_count:,}"
        )


def graph(lines: list[str], rows: dict[int, list[str]]) -> str:
    """`rows` has the nodes of each item, which are drawn side by side."""
    ranks = [f"{{rank=same; {'; '.join(names)}}}" for names in rows.values()]
    return (
        "digraph {\n"
        + "".join(f"  {line};\n" for line in ["node [shape=circle]", *lines, *ranks])
        + "}\n"
    )


def draw(diagram: _core.Family | _core.WeightedFamily, labels: Labels) -> str:
    """1-edges are solid and 0-edges dotted. The 0-sink is left out unless it is the root. In a
    weighted diagram each edge shows the total weight below it."""
    require_drawable(diagram.node_count)
    nodes = diagram.nodes()
    is_weighted = isinstance(diagram, _core.WeightedFamily)
    names: list[str] = []
    totals: list[int] = []
    rows = defaultdict(list)
    lines = [f'sink [shape=box, label="{int(len(nodes) > 1)}"]']

    def edge(parent: str, child: int, style: str) -> str:
        weight = f', label=" {number(totals[child])}"' if is_weighted else ""
        return f"{parent} -> {names[child]} [style={style}{weight}]"

    for position, (item, hi, lo, weight) in enumerate(nodes):
        names.append("sink" if item is None else f"n{position}")
        totals.append(weight if item is None else totals[hi] + totals[lo])
        if item is not None:
            rows[item].append(names[-1])
            lines += [
                f"{names[-1]} [label={quoted(labels.items[item])}]",
                edge(names[-1], hi, "solid"),
            ]
            lines += [edge(names[-1], lo, "dotted")] if lo else []
    if is_weighted:
        lines += ['start [shape=none, label=""]', edge("start", len(nodes) - 1, "solid")]
    return graph(lines, rows)


def draw_add(add: _core.Add, labels: Labels) -> str:
    """As Salleb and Vrain draw it: 0-edges are dashed, and leaves are boxes."""
    require_drawable(add.node_count)
    nodes = add.nodes()
    reaches_zero = len(nodes) == add.node_count
    lines, rows = [], defaultdict(list)
    for position, (item, hi, lo, weight) in enumerate(nodes):
        name = f"n{position}"
        if item is not None:
            lines += [
                f"{name} [label={quoted(labels.items[item])}]",
                f"{name} -> n{hi}",
                f"{name} -> n{lo} [style=dashed]",
            ]
        elif position > 0 or reaches_zero:
            lines.append(f'{name} [shape=box, label="{weight}"]')
        else:
            continue
        rows[-1 if item is None else item].append(name)
    return graph(lines, rows)

"""Notebook previews: the first few members, whatever the size. Every label is escaped."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from zdd._basics.errors import TimeLimitError
from zdd._basics.labels import in_item_order
from zdd._basics.late import html
from zdd._basics.limits import limits
from zdd._basics.wording import counted, itemset_text

ROWS, ITEMS, SECONDS = 10, 20, 0.25


def _text(value: Any) -> str:
    if isinstance(value, frozenset):
        items = in_item_order(list(value))
        return itemset_text(items[:ITEMS]) + (
            f" and {len(items) - ITEMS:,} more" if len(items) > ITEMS else ""
        )
    return f"{value:.4g}" if isinstance(value, float) else f"{value:,}"


def _row(tag: str, values: Iterable[Any]) -> str:
    def cell(value: Any) -> str:
        side = (
            "left"
            if isinstance(value, frozenset) or value in ("items", "antecedent", "consequent")
            else "right"
        )
        # MathJax would typeset the text between two dollar signs, unless they are in elements of their own.
        text = html.escape(value if tag == "th" else _text(value)).replace("$", "<span>$</span>")
        return f'<{tag} style="text-align: {side}">{text}</{tag}>'

    return f"<tr>{''.join(map(cell, values))}</tr>"


def _table(caption: str, members: Sequence[Any], has_more: bool) -> str:
    rows = [member if isinstance(member, tuple) else (member,) for member in members]
    header = _row("th", getattr(rows[0], "_fields", ["items"])) if rows else ""
    body = "".join(_row("td", row) for row in rows)
    more = f"<p>The first {len(rows)} are shown.</p>" if has_more else ""
    content = f"<p><b>{caption}</b></p><table>{header}{body}</table>{more}"
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def of_sets(sets: Any) -> str:
    caption = (
        f"{type(sets).__name__}: {counted(sets.size, 'set')} in {counted(sets.node_count, 'node')}"
    )
    return _table(caption, list(islice(sets, ROWS)), sets.size > ROWS)


def of_rules(rules: Any) -> str:
    try:
        with limits(timeout=SECONDS):
            first = list(islice(rules, ROWS + 1))
    except TimeLimitError:
        return _table("Rules: none among the first sets; the rest are not looked at yet", [], False)
    return _table(
        "Rules" if len(first) > ROWS else f"Rules: {len(first)}", first[:ROWS], len(first) > ROWS
    )

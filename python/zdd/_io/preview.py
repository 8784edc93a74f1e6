"""Notebook previews: the first few members, whatever the size. Every label is escaped."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any
lazy import html

from zdd._basics.errors import MemoryLimitError, TimeLimitError
from zdd._basics.labels import in_item_order
from zdd._basics.limits import limits
from zdd._basics.wording import counted, itemset_text

ROWS, RULES, ITEMS, SECONDS = 10, 20, 20, 1


def _text(value: Any) -> str:
    if isinstance(value, frozenset):
        return itemset_text(in_item_order(list(value)), ITEMS)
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


def _first_rules(rules: Any) -> tuple[str, list[Any], bool]:
    """A caption, the first rules, and whether there are more. A preview must not keep anyone waiting."""
    try:
        with limits(timeout=SECONDS):
            first = list(islice(rules, RULES))
            return f"Rules: {counted(rules.size, 'rule')}", first, rules.size > RULES
    except TimeLimitError, MemoryLimitError:
        return "Rules: not counted yet", [], False


def of_rules(rules: Any) -> str:
    return _table(*_first_rules(rules))


def rules_text(rules: Any) -> str:
    caption, first, has_more = _first_rules(rules)
    lines = (
        f"{_text(r.antecedent)} -> {_text(r.consequent)}  "
        f"(count {r.count:,}, confidence {r.confidence:.1%}, lift {r.lift:.2f})".replace(
            "nan%", "nan"
        )
        for r in first
    )
    return "\n".join([f"<{caption}>", *lines, *["..."] * has_more])

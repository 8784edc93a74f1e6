"""The library's messages name keyword arguments. On the command line those are flags."""

import re
import shlex

OPTIONS = (
    "basket|item_sep|item|quantity|missing|footer|quote|layout|sep|encoding|header|sheet|columns|weights|row_ids|classes|ignore|transpose|"
    "decimal|bins|min_support|min_count|max_length|method"
)
ASSIGNMENT = re.compile(
    rf"""(?<![\w'"/.-])({OPTIONS})=(\[[^\]]*\]|'[^']*'|"[^"]*"|[\w.]*\w|\.\.\.|)(, (?=(?:{OPTIONS})=))?"""
)
BARE_NAME = re.compile(
    r"(?<![\w/'.-])(?:min|max|top|row|pattern)_(?:support|count|length|memory|overlap|confidence|lift|k)\b(?![./]\w)"
)


def _flag(found: re.Match[str]) -> str:
    name, value = found[1].replace("_", "-"), found[2]
    quoted = [a or b for a, b in re.findall(r"""'([^']*)'|"([^"]*)\"""", value)]
    words = list(map(shlex.quote, quoted)) if quoted or value == "[]" else [value]
    flag = {"True": f"--{name}", "False": f"--no-{name}", "": f"--{name}"}.get(
        value, " ".join([f"--{name}", *words])
    )
    return flag + (" " if found[3] else "")


def with_flags(message: str) -> str:
    return BARE_NAME.sub(
        lambda found: "--" + found[0].replace("_", "-"), ASSIGNMENT.sub(_flag, message)
    )

"""Slow, obvious twins of the engine, and the data that tests feed to both."""

import operator
import random
from itertools import combinations

SET_OPERATORS = [operator.or_, operator.and_, operator.sub, operator.xor]


class TooMany(Exception):
    pass


def frequent(rows, min_count, weights=None, most=None):
    """Every set that reaches the count, the empty one too, as a dict of counts."""
    rows = [frozenset(row) for row in rows]
    holders = {item: 0 for row in rows for item in row}
    by_weight = {}
    for position, row in enumerate(rows):
        weight = weights[position] if weights else 1
        by_weight[weight] = by_weight.get(weight, 0) | 1 << position
        for item in row:
            holders[item] |= 1 << position
    found = {}

    def count(held):
        return sum(weight * (held & mask).bit_count() for weight, mask in by_weight.items())

    def grow(items, held, candidates):
        found[items] = count(held)
        if most and len(found) > most:
            raise TooMany
        candidates = [item for item in candidates if count(held & holders[item]) >= min_count]
        for position, item in enumerate(candidates):
            grow(items | {item}, held & holders[item], candidates[position + 1 :])

    everyone = (1 << len(rows)) - 1
    if count(everyone) >= min_count:
        grow(frozenset(), everyone, list(holders))
    return found


def select(found, target):
    """The sets of a target among all the frequent ones."""
    steps = [(items - {item}, items) for items in found for item in items]
    if target == "closed":
        beaten = {small for small, large in steps if found[small] == found[large]}
    elif target == "maximal":
        beaten = {small for small, _ in steps}
    elif target == "generators":
        beaten = {large for small, large in steps if found[small] == found[large]}
    else:
        beaten = set()
    return {items: count for items, count in found.items() if items not in beaten}


def mine(rows, target, min_count, weights=None, min_length=1):
    found = select(frequent(rows, min_count, weights), target)
    return {items: count for items, count in found.items() if len(items) >= min_length}


def lowest_threshold(rows, weights, most):
    """A low count at which there are at most `most` frequent sets, and those sets."""
    low, high = 1, sum(weights or [1] * len(rows)) + 1
    found = {}
    while high - low > high // 50:
        middle = (low + high) // 2
        try:
            found, high = frequent(rows, middle, weights, most), middle
        except TooMany:
            low = middle + 1
    return high, found


def ranked(counts):
    return sorted(counts.items(), key=lambda pair: (-pair[1], len(pair[0]), sorted(pair[0])))


def subsets(items):
    return [frozenset(c) for n in range(len(items) + 1) for c in combinations(items, n)]


def counts_of(sets):
    listed = [(pattern.items, pattern.count) for pattern in sets]
    assert len(listed) == len(dict(listed)) == sets.size
    return dict(listed)


def spelled(text):
    """`ab*7 c` is seven rows of a and b, and one of c."""
    words = [word.partition("*") for word in text.split()]
    return [list(letters) for letters, _, times in words for _ in range(int(times or 1))]


def letters(sets):
    return {"".join(items): count for items, count in sets.tuples()}


def shaped_rows(seed, n_rows, n_items, density):
    """Random rows and weights, at times with copied rows and columns, and items in every row."""
    rng = random.Random(seed)
    shares = [min(0.97, density * rng.uniform(0.3, 1.7)) for _ in range(n_items)]
    rows = [{i for i, share in enumerate(shares) if rng.random() < share} for _ in range(n_rows)]
    if rng.random() < 0.5:
        rows = [set(rng.choice(rows)) if rng.random() < 0.4 else row for row in rows]
    for _ in range(rng.choice([0, 0, 2, n_items // 4])):
        source, copy, is_exact = rng.randrange(n_items), rng.randrange(n_items), rng.random() < 0.5
        for row in rows:
            if source in row:
                row.add(copy)
            elif is_exact:
                row.discard(copy)
    everywhere = rng.sample(range(n_items), min(n_items, rng.choice([0, 0, 1, 2])))
    choices = rng.choice([None, None, None, [1, 2, 3], [1, 1, 700], [2**33, 2**33 + 5, 7]])
    weights = choices and [rng.choice(choices) for _ in rows]
    return [row.union(everywhere) for row in rows], weights


def meeting(
    counts, include=frozenset(), exclude=(), within=None, min_length=0, max_length=999, min_count=0
):
    return {
        items: count
        for items, count in counts.items()
        if include <= items
        and items.isdisjoint(exclude)
        and (within is None or items <= within)
        and min_length <= len(items) <= max_length
        and count >= min_count
    }

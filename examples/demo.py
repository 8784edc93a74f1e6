"""Mines a small bakery's baskets, and then data whose answer no list could hold."""

from pathlib import Path

import zdd

NAMES = {1: "bread", 2: "butter", 3: "coffee", 4: "jam", 5: "croissant", 6: "tea"}

receipts = zdd.read(Path(__file__).with_name("bakery.dat"))
bakery = zdd.Dataset([NAMES[item] for item in row] for row in receipts)
print(f"{bakery.n_rows} baskets; sets that at least a quarter of them hold")
for target in ("frequent", "closed", "maximal"):
    sets = zdd.mine(bakery, target, min_support=0.25)
    print(f"\n{sets.size} {target} sets in {sets.node_count} nodes; the top three:")
    for items, count in sets.top(3).tuples():
        print(f"  {count} x {', '.join(items)}")

# Customer c buys each of 80 products, but for those whose number is c modulo 12.
customers = [[product for product in range(80) if product % 12 != c] for c in range(12)]
sets = zdd.mine(customers, min_count=6)
print(
    f"\n12 long baskets: {sets.size:,} frequent sets in {sets.node_count:,} nodes, "
    f"found in {sets.stats.seconds * 1000:.1f} ms on the {zdd.simd_level()} kernels"
)

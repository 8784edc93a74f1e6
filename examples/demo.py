"""From a bakery's order lines to a page of rules: demo.py [PAGE]."""

import sys
from pathlib import Path

import zdd

# Customer c buys each of 80 products, but for those whose number is c modulo 12.
customers = [[product for product in range(80) if product % 12 != c] for c in range(12)]
sets = zdd.mine(customers, min_count=6)
print(
    f"12 long baskets have {sets.size:,} frequent sets. They fit {sets.node_count:,} nodes, "
    f"found in {sets.stats.seconds * 1000:.1f} ms on the {zdd.simd_level()} kernels.\n"
)

orders = zdd.read(Path(__file__).with_name("orders.csv"), basket="order", item="product")
rules = zdd.rules(orders, top_k=20, max_overlap=0.5)
print(f"The best rules of a bakery's {orders.n_rows} orders:", rules[:5], sep="\n")
page = Path(sys.argv[1] if sys.argv[1:] else "rules.html").resolve()
rules.write(page)
print(f"\nOpen {page.as_uri()} to search and sort all {rules.size}.")

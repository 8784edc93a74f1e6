#pragma once

#include "diagram/forest.hpp"

namespace zdd::detail {

/// Rebuilds a family while `rows` follow its paths. It drops the sets below a prefix that is not
/// `is_alive()`, and replaces each subfamily whose sets all have the same rows by
/// `finish(subfamily)`.
template <class Rows, class IsAlive, class Finish>
NodeId copy_counted(Forest& forest, NodeId root, Rows& rows, IsAlive is_alive, Finish finish) {
  // Items in all the prefix's rows leave the rows as they are, so the same node is met with the
  // same rows again and again.
  Cache<1> cache(forest.budget(), 1 << 13);
  Ticker ticker(forest.budget());
  const auto copy = [&](auto& self, NodeId f) -> NodeId {
    if (f == kEmpty || !is_alive()) return kEmpty;
    const Node n = forest[f];
    if (f == kUnit || rows.is_settled(n.level)) return finish(f);
    const Cache<1>::Key key = {{rows.rows_id()}, f};
    if (const auto known = cache.find(key)) return *known;
    ticker.tick(8);
    const NodeId lo = self(self, n.lo);
    rows.enter(n.level);
    const NodeId hi = self(self, n.hi);
    rows.leave();
    return cache.remember(key, forest.make(n.level, hi, lo));
  };
  return copy(copy, root);
}

}  // namespace zdd::detail

#include "query/count_filter.hpp"

namespace zdd::detail {
namespace {

class CountFilter {
 public:
  CountFilter(Forest& forest, RowStack& rows, Count least)
      : forest_(forest),
        rows_(rows),
        least_(least),
        cache_(forest.budget(), 1 << 18),
        ticker_(forest.budget()) {}

  /// The prefix reaches the count. Items in all its rows leave the rows as they are, so the same
  /// node is met with the same rows again and again: hence the cache.
  NodeId keep(NodeId f) {
    const Node n = forest_[f];
    if (f <= kUnit || rows_.is_settled(n.level)) return f;
    const Cache<1>::Key key = {{rows_.rows_id()}, f};
    if (const auto known = cache_.find(key)) return *known;
    ticker_.tick(8);
    const NodeId lo = keep(n.lo);
    rows_.enter(n.level);
    const NodeId hi = rows_.count() >= least_ ? keep(n.hi) : kEmpty;
    rows_.leave();
    return cache_.remember(key, forest_.make(n.level, hi, lo));
  }

 private:
  Forest& forest_;
  RowStack& rows_;
  Count least_;
  Cache<1> cache_;
  Ticker ticker_;
};

}  // namespace

NodeId with_count_at_least(Forest& forest, NodeId f, RowStack& rows, Count least) {
  return rows.count() >= least ? CountFilter(forest, rows, least).keep(f) : kEmpty;
}

}  // namespace zdd::detail

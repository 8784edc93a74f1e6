#include "rules/count_table.hpp"

#include "runtime/buffer.hpp"

namespace zdd::detail {

CountTable::CountTable(const Family& sets, const Origin& origin, Budget& budget) {
  const WeightedFamily family = Patterns(by_items(sets, origin)).weighted(budget.limits());
  const Diagram& weighted = *family.diagram();
  root_ = weighted.root;
  holding_ = budget.hold(weighted.size() * sizeof(Entry));
  make_room(entries_, weighted.size(), budget);
  Buffer<std::uint32_t> depth(budget, weighted.size(), 0);  // of the 0-edge chain
  Ticker ticker(budget);
  for (NodeId id = 0; id < weighted.size(); ++id, ticker.tick(4)) {
    const Node n = weighted[id];
    if (n.level == 0) {
      entries_.push_back({0, kEmpty, id, id, weighted.weight(id), weighted.weight(id)});
      continue;
    }
    // Myers' skew-binary jumps: two of equal length make one of twice that and one more.
    const Entry lo = entries_[n.lo];
    const NodeId second = entries_[lo.jump].jump;
    const bool are_equal = depth[n.lo] - depth[lo.jump] == depth[lo.jump] - depth[second];
    depth[id] = depth[n.lo] + 1;
    entries_.push_back({n.level, n.hi, n.lo, are_equal ? second : n.lo, lo.count,
                        std::max(lo.most, entries_[n.hi].most)});
  }
}

std::vector<Count> CountTable::counts() const {
  std::vector<Count> found;
  for (const Entry& entry : entries_)
    if (entry.level == 0 && entry.count > 0) found.push_back(entry.count);
  return found;
}

}  // namespace zdd::detail

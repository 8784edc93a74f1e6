#include "rules/count_table.hpp"

namespace zdd::detail {

CountTable::CountTable(const Family& sets, const Origin& origin, Budget& budget) {
  const WeightedFamily family = Patterns(by_items(sets, origin)).weighted(budget.limits());
  const Diagram& weighted = *family.diagram();
  root_ = weighted.root;
  holding_ = budget.hold(weighted.size() * sizeof(Entry));
  make_room(entries_, weighted.size(), budget);
  const Charge charge(budget, 16 * weighted.size());
  Shortcuts jumps;
  Ticker ticker(budget);
  for (NodeId id = 0; id < weighted.size(); ++id, ticker.tick(4)) {
    const Node n = weighted[id];
    jumps.add(n);
    if (n.level == 0) {
      entries_.push_back({0, kEmpty, id, id, weighted.weight(id), weighted.weight(id)});
      continue;
    }
    const Entry lo = entries_[n.lo];
    entries_.push_back(
        {n.level, n.hi, n.lo, jumps[id], lo.count, std::max(lo.most, entries_[n.hi].most)});
  }
}

std::vector<Count> CountTable::counts() const {
  std::vector<Count> found;
  for (const Entry& entry : entries_)
    if (entry.level == 0 && entry.count > 0) found.push_back(entry.count);
  return found;
}

}  // namespace zdd::detail

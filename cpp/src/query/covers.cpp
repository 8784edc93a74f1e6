// The rows that hold given sets, which need not be frequent.
#include "data/item_index.hpp"
#include "zdd/patterns.hpp"

namespace zdd {

using namespace detail;

SetList covering_rows(const Dataset& data, const SetList& sets, const Limits& limits) {
  Budget budget(limits);
  const ItemIndex index(data, sets.items, budget);
  Ticker ticker(budget);
  SetList covers;
  Charge charge(budget);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    index.for_each_row(sets[i], ticker, [&](Item row) {
      make_room(covers.items, 1, budget);
      covers.items.push_back(row);
    });
    make_room(covers.offsets, 1, budget);
    covers.offsets.push_back(covers.items.size());
    charge.set(sets.capacity_bytes() + 2 * covers.capacity_bytes());
  }
  return covers;
}

std::vector<Count> count_each(const Dataset& data, const SetList& sets, const Limits& limits) {
  Budget budget(limits);
  const ItemIndex index(data, sets.items, budget);
  Ticker ticker(budget);
  std::vector<Count> counts(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) counts[i] = index.count(sets[i], ticker);
  return counts;
}

}  // namespace zdd

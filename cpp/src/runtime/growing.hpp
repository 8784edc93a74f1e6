// Appending to lists that may reach gigabytes, without a long stretch that minds no limit.
#pragma once

#include "runtime/budget.hpp"
#include "zdd/patterns.hpp"

namespace zdd::detail {

// After an exception the list is as it was.

inline void append(SetList& sets, std::span<const Item> set, Budget& budget) {
  make_room(sets.items, set.size(), budget);
  make_room(sets.offsets, 1, budget);
  sets.push_back(set);
}

inline void append(Batch& batch, std::span<const Item> set, Count count, Budget& budget) {
  make_room(batch.counts, 1, budget);
  append(batch.sets, set, budget);
  batch.counts.push_back(count);
}

/// The sets at `positions`, in that order.
Batch select(const Batch& all, const auto& positions, Budget& budget) {
  Ticker ticker(budget);
  std::size_t items = 0;
  for (const std::size_t i : positions) items += all.sets[i].size(), ticker.tick(8);
  budget.require_room(items * sizeof(Item) + positions.size() * 16);
  Batch chosen;
  make_room(chosen.sets.items, items, budget);
  make_room(chosen.sets.offsets, positions.size(), budget);
  make_room(chosen.counts, positions.size(), budget);
  for (const std::size_t i : positions) {
    append(chosen, all.sets[i], all.counts[i], budget);
    ticker.tick(16 + all.sets[i].size());
  }
  return chosen;
}

}  // namespace zdd::detail

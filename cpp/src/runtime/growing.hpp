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

}  // namespace zdd::detail

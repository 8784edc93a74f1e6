// Plain sets and counts, for comparing the engine with brute force.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <zdd/zdd.hpp>

namespace oracle {

using namespace zdd;
using Set = std::vector<Item>;
using Counts = std::map<Set, Count>;

struct Case {
  std::vector<Set> rows;
  std::vector<Count> weights;
  std::size_t n_items = 0;
};

inline Counts counts_of(const Batch& batch) {
  Counts counts;
  for (std::size_t i = 0; i < batch.size(); ++i)
    counts[Set(batch.sets[i].begin(), batch.sets[i].end())] += batch.counts[i];
  return counts;
}

inline Constraints some_constraints(std::size_t n_items, std::mt19937_64& random) {
  const auto some_items = [&](std::size_t most) {
    Set items(random() % (most + 1));
    for (Item& item : items) item = static_cast<Item>(random() % (n_items + 1));
    return items;
  };
  Constraints wanted = {.min_length = random() % 4};
  if (random() % 3 > 0) wanted.max_length = wanted.min_length + random() % 5;
  wanted.include = some_items(random() % 3);
  wanted.exclude = some_items(2);
  if (random() % 6 == 0) wanted.within = some_items(2 * n_items);
  return wanted;
}

inline Counts meeting(Counts sets, const Constraints& wanted) {
  std::erase_if(sets, [&](const auto& entry) {
    const Set& set = entry.first;
    const auto is_held = [&](Item item) { return std::ranges::count(set, item) > 0; };
    const auto is_within = [&](Item item) {
      return !wanted.within || std::ranges::count(*wanted.within, item) > 0;
    };
    return set.size() < wanted.min_length || set.size() > wanted.max_length.value_or(SIZE_MAX) ||
           !std::ranges::all_of(wanted.include, is_held) ||
           std::ranges::any_of(wanted.exclude, is_held) || !std::ranges::all_of(set, is_within);
  });
  return sets;
}

}  // namespace oracle

#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "zdd/dataset.hpp"

namespace zdd::detail {

/// All items of `data`, and any others that `order` lists.
std::vector<Item> arrange(const Dataset& data, const ItemOrder& order);

/// The items of `order` that reach `min_count`, last first.
std::vector<Item> frequent_items(const Dataset& data, std::span<const Item> order, Count min_count);

/// As the default order has. A search in another can be hundreds of times slower.
inline bool has_rarest_first(const Dataset& data, std::span<const Item> order) {
  return std::ranges::is_sorted(
      order, {}, [&](Item item) { return item < data.n_items() ? data.item_counts()[item] : 0; });
}

inline bool is_any_in_every_row(const Dataset& data, std::span<const Item> items) {
  return std::ranges::any_of(
      items, [&](Item item) { return data.item_counts()[item] == data.total_weight(); });
}

}  // namespace zdd::detail

#pragma once

#include <span>
#include <vector>

#include "zdd/dataset.hpp"

namespace zdd::detail {

/// All items by ascending count. Item order breaks ties.
std::vector<Item> rarest_first(const Dataset& data);

/// The items of `order` that reach `min_count`, last first.
std::vector<Item> frequent_items(const Dataset& data, std::span<const Item> order, Count min_count);

}  // namespace zdd::detail

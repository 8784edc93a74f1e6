// Sets by their position in the order of a Walk: under any node, those of `lo` and then those of
// `hi`.
#pragma once

#include <vector>

#include "diagram/diagram.hpp"
#include "diagram/fold.hpp"

namespace zdd::detail {

/// The set at `position`, which is below the size, from the root down.
template <class Number>
std::vector<Item> set_at(const Diagram& diagram, const std::vector<Number>& sizes,
                         Number position) {
  std::vector<Item> items;
  const auto lacks_item = [&](NodeId f) {
    return diagram[f].level > 0 && position < sizes[diagram[f].lo];
  };
  for (NodeId f = diagram.root; diagram[f = diagram.descend(f, lacks_item)].level > 0;
       f = diagram[f].hi) {
    position -= sizes[diagram[f].lo];
    items.push_back(diagram.order->item(diagram[f].level));
  }
  return items;
}

/// The sets at many distinct `positions`, in a family of fewer than 2^32 sets.
SharedDiagram sets_at(const Diagram& diagram, std::span<const std::uint32_t> positions,
                      Budget& budget);

/// Where each of `positions` stands among them. Throws unless they are distinct and below `size`.
std::vector<std::size_t> ranks_of(const std::vector<Natural>& positions, const Natural& size,
                                  Budget& budget);

/// `n` distinct positions below `size`, uniformly and in random order. A seed gives the same ones
/// on every platform.
std::vector<Natural> draw_positions(const Natural& size, std::uint64_t n, std::uint64_t seed,
                                    Budget& budget);

}  // namespace zdd::detail

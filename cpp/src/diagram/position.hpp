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
  for (Node node = diagram[diagram.root]; node.level > 0;) {
    const bool takes_item = position >= sizes[node.lo];
    if (takes_item) {
      position -= sizes[node.lo];
      items.push_back(diagram.order->item(node.level));
    }
    node = diagram[takes_item ? node.hi : node.lo];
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

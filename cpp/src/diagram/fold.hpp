// Exact sizes, as bottom-up folds over a frozen diagram.
#pragma once

#include <map>
#include <optional>

#include "diagram/diagram.hpp"
#include "runtime/buffer.hpp"
#include "zdd/natural.hpp"

namespace zdd::detail {

/// The nodes but the sinks, by ascending level.
Buffer<NodeId> by_level(const Diagram& diagram, Budget& budget);

Natural family_size(const Diagram& diagram, Budget& budget);

/// The size of each node, unless one needs more than 64 bits.
std::optional<std::vector<std::uint64_t>> small_sizes(const Diagram& diagram, Budget& budget);
std::vector<Natural> large_sizes(const Diagram& diagram, Charge& charge, Budget& budget);

/// Returns `use(sizes)`, with the size of each node in the quickest type that holds them all.
template <class Use>
auto with_sizes(const Diagram& diagram, Budget& budget, Use use) {
  Charge charge(budget);
  if (const auto sizes = small_sizes(diagram, budget)) return use(*sizes);
  return use(large_sizes(diagram, charge, budget));
}

/// `number`, which fits, in one of those types.
template <class Number>
Number as_number(const Natural& number) {
  if constexpr (std::is_same_v<Number, Natural>) {
    return number;
  } else {
    return *number.to_uint64();
  }
}

/// The number of sets with each item that is in any.
std::map<Item, Natural> sizes_by_item(const Diagram& diagram, Budget& budget);

/// How many sets have each sum of their items' `weights`.
std::map<Count, Natural> sizes_by_weight(const Diagram& diagram, std::span<const Count> weights,
                                         Budget& budget);

/// The lengths of a family's shortest and longest set.
LengthRange length_range(const Diagram& diagram, Budget& budget);

/// The sum of all weights.
Natural total_weight(const Diagram& diagram, Budget& budget);

/// The nodes of a prefix tree of the same sets in the same item order, without its root.
Natural prefix_tree_size(const Diagram& diagram, Budget& budget);

/// The number of sets of each length that has any.
std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget);

}  // namespace zdd::detail

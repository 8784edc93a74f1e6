// Exact sizes, as bottom-up folds over a frozen diagram.
#pragma once

#include <map>

#include "diagram/diagram.hpp"
#include "runtime/buffer.hpp"
#include "zdd/natural.hpp"

namespace zdd::detail {

/// The nodes but the sinks, by ascending level.
Buffer<NodeId> by_level(const Diagram& diagram, Budget& budget);

Natural family_size(const Diagram& diagram, Budget& budget);

/// Of a family that has sets.
std::uint32_t shortest_length(const Diagram& diagram, Budget& budget);

/// The sum of all weights.
Natural total_weight(const Diagram& diagram, Budget& budget);

/// The nodes of a prefix tree of the same sets in the same item order, without its root.
Natural prefix_tree_size(const Diagram& diagram, Budget& budget);

/// The number of sets of each length that has any.
std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget);

}  // namespace zdd::detail

// Operations on the families of one forest.
#pragma once

#include "diagram/forest.hpp"
#include "zdd/family.hpp"

namespace zdd::detail {

NodeId unite(Forest& forest, NodeId f, NodeId g);
NodeId intersect(Forest& forest, NodeId f, NodeId g);
NodeId subtract(Forest& forest, NodeId f, NodeId g);
NodeId symmetric_difference(Forest& forest, NodeId f, NodeId g);
NodeId apply(Forest& forest, SetOperation operation, NodeId f, NodeId g);

/// Adds the item at `level`, which no set of `f` has, to each of them.
NodeId attach(Forest& forest, NodeId f, Level level);

/// The sets with no superset in `f`, which must hold every subset of its sets.
NodeId maximal_of_downset(Forest& forest, NodeId f);

}  // namespace zdd::detail

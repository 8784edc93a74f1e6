// Operations on the families of one forest.
#pragma once

#include "diagram/forest.hpp"
#include "diagram/sketches.hpp"

namespace zdd::detail {

NodeId unite(Forest& forest, NodeId f, NodeId g);
NodeId subtract(Forest& forest, NodeId f, NodeId g);

NodeId apply(Forest& forest, SetOperation operation, NodeId f, NodeId g);
/// The same on frozen families, which are thawed only where they must be. The forest's cache must
/// be unused, and is of no use afterwards.
NodeId apply(Forest& forest, SetOperation operation, const Diagram& f, const Diagram& g);

/// For many subtractions in one forest, of plain families that share few sets.
NodeId subtract(Sketches& sketches, NodeId f, NodeId g);

/// Adds the item at `level`, which no set of `f` has, to each of them.
NodeId attach(Forest& forest, NodeId f, Level level);

/// Every intersection, or every union, of a set of `f` with a set of `g`.
NodeId meet(Forest& forest, NodeId f, NodeId g);
NodeId join(Forest& forest, NodeId f, NodeId g);

// Weighted families. `subtract` takes them too, and removes a set only where its weights agree.

/// The union, in which the weights of a shared set add up.
NodeId add(Forest& forest, NodeId f, NodeId g);
/// The sets of `f`, each with the weight of `leaf`. kUnit makes the family plain.
NodeId reweighted(Forest& forest, NodeId f, NodeId leaf);
/// The sets of `f` cut down to the one set of the family `set`: `meet` with weights that add up.
NodeId projected(Forest& forest, NodeId f, NodeId set);

}  // namespace zdd::detail

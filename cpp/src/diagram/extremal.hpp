// Operations that compare sets by inclusion.
#pragma once

#include "diagram/forest.hpp"
#include "diagram/sketches.hpp"

namespace zdd::detail {

/// The sets of `f` that lie within no set of `g`, or that hold none.
NodeId not_subsets(Forest& forest, NodeId f, NodeId g);
NodeId not_supersets(Forest& forest, NodeId f, NodeId g);

NodeId maximal(Forest& forest, NodeId f);
NodeId minimal(Forest& forest, NodeId f);

/// A quicker `maximal` for families that hold every subset of their sets.
class DownsetMaxima {
 public:
  explicit DownsetMaxima(Forest& forest)
      : forest_(forest), sketches_(forest), known_(forest.budget()) {}
  NodeId of(NodeId f);
  /// For further subtractions from the maxima.
  Sketches& sketches() { return sketches_; }

 private:
  Forest& forest_;
  Sketches sketches_;
  Buffer<NodeId> known_;  // the answer for each node, or kEmpty if there is none yet
};

/// The maximal sets of the union of two families that have only maximal sets.
NodeId union_max(Forest& forest, NodeId f, NodeId g);

/// Every subset of a set of `f`.
NodeId downset(Forest& forest, NodeId f);

}  // namespace zdd::detail

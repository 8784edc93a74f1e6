#pragma once

#include "diagram/forest.hpp"

namespace zdd::detail {

/// A frozen, plain operand in the forest's order. Only the nodes that the answer keeps are copied.
class Frozen {
 public:
  Frozen(Forest& forest, const Diagram& diagram)
      : forest_(forest), diagram_(diagram), copies_(forest.budget(), diagram.size(), kEmpty) {
    copies_[kUnit] = kUnit;
  }

  Node operator[](NodeId id) const { return diagram_[id]; }
  NodeId kept(NodeId f) { return copies_[f] != kEmpty || f == kEmpty ? copies_[f] : copy(f); }

 private:
  NodeId copy(NodeId f) {
    forest_.tick();
    const Node n = diagram_[f];
    const NodeId lo = kept(n.lo);
    return copies_[f] = forest_.make(n.level, kept(n.hi), lo);
  }

  Forest& forest_;
  const Diagram& diagram_;
  Buffer<NodeId> copies_;
};

}  // namespace zdd::detail

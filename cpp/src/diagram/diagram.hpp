#pragma once

#include <memory>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "diagram/order.hpp"

namespace zdd::detail {

/// A frozen result: the two sinks, then the nodes that the root reaches, children first.
struct Diagram {
  std::vector<Node> nodes;
  NodeId root = kEmpty;
  SharedOrder order;

  Node operator[](NodeId id) const { return nodes[id]; }
  std::size_t size() const { return nodes.size(); }
};

using SharedDiagram = std::shared_ptr<const Diagram>;

/// The sets of `f` whose top item is at `level` or below. `nodes` is a Diagram or a store.
template <class Nodes>
NodeId skip_above(const Nodes& nodes, NodeId f, Level level) {
  while (nodes[f].level > level) f = nodes[f].lo;
  return f;
}

/// The sink that the set of `levels`, highest first, leads to.
template <class Nodes>
NodeId follow(const Nodes& nodes, NodeId f, std::span<const Level> levels) {
  for (const Level level : levels) {
    const Node node = nodes[skip_above(nodes, f, level)];
    if (level == 0 || node.level != level) return kEmpty;
    f = node.hi;
  }
  return skip_above(nodes, f, 0);
}

}  // namespace zdd::detail

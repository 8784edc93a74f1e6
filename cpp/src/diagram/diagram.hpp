#pragma once

#include <memory>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "diagram/order.hpp"
#include "zdd/family.hpp"

namespace zdd::detail {

/// A total that does not fit 64 bits. A single set's weight is always exact, and below this.
inline constexpr Count kSaturated = UINT64_MAX;

/// A frozen result: the two sinks, then the nodes that the root reaches, children first.
struct Diagram {
  std::vector<Node> nodes;
  NodeId root = kEmpty;
  SharedOrder order;
  /// In a weighted diagram, each node's total weight, or kSaturated. Else empty.
  std::vector<Count> totals = {};

  /// Of a sink or a leaf.
  Count weight(NodeId id) const { return id <= kUnit ? id : totals[id]; }
  Node operator[](NodeId id) const { return nodes[id]; }
  std::size_t size() const { return nodes.size(); }
  /// Without sinks and leaves.
  std::size_t inner_nodes() const;
};

using SharedDiagram = std::shared_ptr<const Diagram>;

/// The same nodes, with each item `i` as `codes[i]`.
SharedDiagram rename_items(const Diagram& diagram, std::span<const Item> codes);

std::vector<NodeView> view_nodes(const Diagram& diagram);

/// The sets of `f` whose top item is at `level` or below. `nodes` is a Diagram or a store.
template <class Nodes>
NodeId skip_above(const Nodes& nodes, NodeId f, Level level) {
  while (nodes[f].level > level) f = nodes[f].lo;
  return f;
}

/// The sink or leaf that the set of `levels`, highest first, leads to.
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

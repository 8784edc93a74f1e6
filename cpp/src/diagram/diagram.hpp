#pragma once

#include <memory>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "diagram/order.hpp"
#include "runtime/budget.hpp"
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
  Holding holding = {};

  /// Of a sink or a leaf.
  Count weight(NodeId id) const { return id <= kUnit ? id : totals[id]; }
  Node operator[](NodeId id) const { return nodes[id]; }
  std::size_t size() const { return nodes.size(); }
  /// The items that some set has, from the root down.
  std::vector<Item> items() const;
  /// Without sinks and leaves.
  std::size_t inner_nodes() const;
};

using SharedDiagram = std::shared_ptr<const Diagram>;

/// The same nodes, with each item `i` as `codes[i]`.
SharedDiagram rename_items(const Diagram& diagram, std::span<const Item> codes);

/// The same nodes, in an order of only the items that some set has.
SharedDiagram without_unused_items(const Diagram& diagram);

std::vector<NodeView> view_nodes(const Diagram& diagram);

/// The sink or leaf that the set of `levels`, highest first, leads to.
inline NodeId follow(const Diagram& diagram, std::span<const Level> levels) {
  NodeId f = diagram.root;
  for (const Level level : levels) {
    while (diagram[f].level > level) f = diagram[f].lo;
    if (level == 0 || diagram[f].level != level) return kEmpty;
    f = diagram[f].hi;
  }
  while (diagram[f].level > 0) f = diagram[f].lo;
  return f;
}

}  // namespace zdd::detail

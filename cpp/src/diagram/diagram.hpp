#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "diagram/order.hpp"
#include "diagram/shortcuts.hpp"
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

  /// They are made once long walks have cost as much.
  struct LateShortcuts {
    std::atomic<std::size_t> steps = 0;
    std::once_flag made;
    Shortcuts shortcuts;
  };
  std::shared_ptr<LateShortcuts> late = std::make_shared<LateShortcuts>();

  /// The first node on the 0-edges from `f` that is not `is_above`, as none below it is.
  NodeId descend(NodeId f, const auto& is_above) const {
    for (std::size_t steps = 1; is_above(f); f = nodes[f].lo)
      if (++steps % Shortcuts::kShortWalk == 0 &&
          (late->steps += Shortcuts::kShortWalk) > 2 * size())
        return shortcuts().descend(nodes, f, is_above);
    return f;
  }
  const Shortcuts& shortcuts() const;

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

/// Whether two plain diagrams have one order and one shape, however their nodes are numbered.
bool are_alike(const Diagram& f, const Diagram& g, Budget& budget);

std::vector<NodeView> view_nodes(const Diagram& diagram);

/// The sink or leaf that the set of `levels`, highest first, leads to.
inline NodeId follow(const Diagram& diagram, std::span<const Level> levels) {
  NodeId f = diagram.root;
  for (const Level level : levels) {
    f = diagram.descend(f, [&](NodeId id) { return diagram[id].level > level; });
    if (level == 0 || diagram[f].level != level) return kEmpty;
    f = diagram[f].hi;
  }
  return diagram.descend(f, [&](NodeId id) { return diagram[id].level > 0; });
}

}  // namespace zdd::detail

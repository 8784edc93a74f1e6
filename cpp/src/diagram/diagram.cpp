#include "diagram/diagram.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/buffer.hpp"

namespace zdd::detail {

std::size_t Diagram::inner_nodes() const {
  if (totals.empty()) return size() - 2;
  return static_cast<std::size_t>(
      std::ranges::count_if(nodes, [](Node node) { return node.level > 0; }));
}

const Shortcuts& Diagram::shortcuts() const {
  std::call_once(late->made, [&] {
    Shortcuts made;
    for (const Node node : nodes) made.add(node);
    late->shortcuts = std::move(made);
  });
  return late->shortcuts;
}

bool are_alike(const Diagram& f, const Diagram& g, Budget& budget) {
  if (f.size() != g.size() || !std::ranges::equal(f.order->from_root(), g.order->from_root()))
    return false;
  constexpr NodeId kUnmatched = UINT32_MAX;
  Buffer<NodeId> twins(budget, f.size(), kUnmatched);
  twins[kEmpty] = kEmpty, twins[kUnit] = kUnit;
  const auto match = [&](NodeId own, NodeId other) {
    const NodeId before = std::exchange(twins[own], other);
    return (before == kUnmatched) | (before == other);
  };
  bool are_equal = match(f.root, g.root);
  Ticker ticker(budget);
  for (NodeId id = f.root; id > kUnit && are_equal; --id, ticker.tick()) {
    const Node a = f[id], b = g[twins[id]];
    are_equal = (a.level == b.level) & match(a.hi, b.hi) & match(a.lo, b.lo);
  }
  return are_equal;
}

std::vector<Item> Diagram::items() const {
  std::vector<char> occurs(order->height() + 1);
  for (const Node& node : nodes) occurs[node.level] = true;
  std::vector<Item> found;
  for (Level level = order->height(); level > 0; --level)
    if (occurs[level]) found.push_back(order->item(level));
  return found;
}

SharedDiagram rename_items(const Diagram& diagram, std::span<const Item> codes) {
  std::vector<Item> items;
  for (const Item item : diagram.order->from_root()) {
    if (item >= codes.size()) throw std::invalid_argument("codes must cover every item");
    items.push_back(codes[item]);
  }
  const auto renamed = std::make_shared<Diagram>(diagram);
  renamed->order = std::make_shared<const Order>(std::move(items));
  return renamed;
}

SharedDiagram without_unused_items(const Diagram& diagram) {
  const auto trimmed = std::make_shared<Diagram>(diagram);
  trimmed->order = std::make_shared<const Order>(diagram.items());
  for (Node& node : trimmed->nodes)
    if (node.level > 0) node.level = trimmed->order->level(diagram.order->item(node.level));
  return trimmed;
}

std::vector<NodeView> view_nodes(const Diagram& diagram) {
  std::vector<NodeView> views;
  for (NodeId id = 0; id <= diagram.root; ++id) {
    const Node node = diagram[id];
    views.push_back(node.level > 0 ? NodeView{diagram.order->item(node.level), node.hi, node.lo, 0}
                                   : NodeView{std::nullopt, 0, 0, diagram.weight(id)});
  }
  return views;
}

}  // namespace zdd::detail

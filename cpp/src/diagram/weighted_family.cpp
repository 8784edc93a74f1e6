#include "zdd/weighted_family.hpp"

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/fold.hpp"

namespace zdd {

using namespace detail;

namespace {

SharedDiagram weighted_sets(SharedOrder order, const SetList& sets, std::span<const Count> weights,
                            const Limits& limits) {
  if (!weights.empty() && weights.size() != sets.size())
    throw std::invalid_argument("weights must have a value for each set");
  Budget budget(limits);
  return derive(order, budget,
                [&](Forest& forest) { return forest.build_weighted(sets, weights); });
}

}  // namespace

WeightedFamily::WeightedFamily(SharedDiagram diagram, const Limits& limits)
    : diagram_(std::move(diagram)) {
  Budget budget(limits);
  total_ = total_weight(*diagram_, budget);
}

WeightedFamily::WeightedFamily(const SetList& sets, std::span<const Count> weights,
                               const Limits& limits)
    : WeightedFamily(weighted_sets(ascending_order(sets.items), sets, weights, limits), limits) {}

WeightedFamily::WeightedFamily(const Dataset& data, const ItemOrder& order, const Limits& limits)
    : WeightedFamily(weighted_sets(std::make_shared<const Order>(arrange(data, order)), data.rows(),
                                   data.weights(), limits),
                     limits) {}

Count WeightedFamily::operator[](std::span<const Item> items) const {
  return diagram_->weight(follow(*diagram_, diagram_->order->path(items)));
}

std::size_t WeightedFamily::node_count() const { return diagram_->inner_nodes(); }

std::vector<NodeView> WeightedFamily::nodes() const { return view_nodes(*diagram_); }

Family WeightedFamily::family(const Limits& limits) const {
  return Family(derive(*diagram_, limits,
                       [](Forest& forest, NodeId f) { return reweighted(forest, f, kUnit); }));
}

WeightedFamily WeightedFamily::add(const WeightedFamily& other, const Limits& limits) const {
  const Limits both = one_budget(limits);
  return WeightedFamily(derive(*diagram_, *other.diagram_, both, detail::add), both);
}

bool WeightedFamily::equals(const WeightedFamily& other, const Limits& limits) const {
  const auto same = [](Forest&, NodeId f, NodeId g) { return f == g ? kUnit : kEmpty; };
  return total_ == other.total_ && derive(*diagram_, *other.diagram_, limits, same)->root == kUnit;
}

std::span<const Item> WeightedFamily::order() const { return diagram_->order->from_root(); }

WeightedFamily WeightedFamily::trimmed() const {
  return WeightedFamily(without_unused_items(*diagram_));
}

WeightedFamily WeightedFamily::renamed(std::span<const Item> codes) const {
  return WeightedFamily(rename_items(*diagram_, codes));
}

}  // namespace zdd

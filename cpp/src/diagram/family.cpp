#include "zdd/family.hpp"

#include <algorithm>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"

namespace zdd {

using namespace detail;

Family::Family() : Family(SetList{}) {}

Family::Family(SharedDiagram diagram) : diagram_(std::move(diagram)) {}

Family::Family(const SetList& sets, const Limits& limits) {
  Budget budget(limits);
  diagram_ = derive(ascending_order(sets.items), budget,
                    [&](Forest& forest) { return forest.build(sets); });
}

Family::Family(const std::vector<std::vector<Item>>& sets) : Family(SetList::from(sets)) {}

Natural Family::size(const Limits& limits) const {
  Budget budget(limits);
  return family_size(*diagram_, budget);
}

bool Family::empty() const { return diagram_->root == kEmpty; }

std::size_t Family::node_count() const { return diagram_->inner_nodes(); }

Natural Family::prefix_tree_nodes(const Limits& limits) const {
  Budget budget(limits);
  return prefix_tree_size(*diagram_, budget);
}

std::vector<NodeView> Family::nodes() const { return view_nodes(*diagram_); }

std::span<const Item> Family::order() const { return diagram_->order->from_root(); }

bool Family::contains(std::span<const Item> items) const {
  return follow(*diagram_, diagram_->order->path(items)) != kEmpty;
}

std::map<std::size_t, Natural> Family::by_length(const Limits& limits) const {
  Budget budget(limits);
  return sizes_by_length(*diagram_, budget);
}

std::map<Item, Natural> Family::by_item(const Limits& limits) const {
  Budget budget(limits);
  return sizes_by_item(*diagram_, budget);
}

Family Family::combine(SetOperation operation, const Family& other, const Limits& limits) const {
  const Diagram &f = *diagram_, &g = *other.diagram_;
  Budget budget(limits);
  if (operation == SetOperation::subtract &&
      are_alike(f, g, budget))  // as a test for equality asks
    return Family(derive(f.order, budget, [](Forest&) { return kEmpty; }));
  return Family(derive(merge_orders(f.order, g.order), budget,
                       [&](Forest& forest) { return apply(forest, operation, f, g); }));
}

Family Family::filter(const Constraints& constraints, const Limits& limits) const {
  Budget budget(limits);
  return Family(derive(diagram_->order, budget,
                       [&](Forest& forest) { return constrain(forest, *diagram_, constraints); }));
}

Family Family::maximal(const Limits& limits) const {
  return Family(derive(*diagram_, limits, detail::maximal));
}

Family Family::minimal(const Limits& limits) const {
  return Family(derive(*diagram_, limits, detail::minimal));
}

Family Family::trimmed() const { return Family(without_unused_items(*diagram_)); }

Family Family::renamed(std::span<const Item> codes) const {
  return Family(rename_items(*diagram_, codes));
}

}  // namespace zdd

#include "zdd/family.hpp"

#include <algorithm>

#include "diagram/algebra.hpp"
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

std::size_t Family::node_count() const { return diagram_->size() - 2; }

std::span<const Item> Family::order() const { return diagram_->order->from_root(); }

bool Family::contains(std::span<const Item> items) const {
  return follow(*diagram_, diagram_->root, diagram_->order->path(items)) != kEmpty;
}

std::map<std::size_t, Natural> Family::by_length(const Limits& limits) const {
  Budget budget(limits);
  return sizes_by_length(*diagram_, budget);
}

Family Family::combine(SetOperation operation, const Family& other, const Limits& limits) const {
  Budget budget(limits);
  return Family(
      derive(merge_orders(diagram_->order, other.diagram_->order), budget, [&](Forest& forest) {
        const NodeId f = forest.thaw(*diagram_);
        return apply(forest, operation, f, forest.thaw(*other.diagram_));
      }));
}

Family Family::filter(const Constraints& constraints, const Limits& limits) const {
  Budget budget(limits);
  return Family(derive(diagram_->order, budget, [&](Forest& forest) {
    return constrain(forest, forest.thaw(*diagram_), constraints);
  }));
}

Family Family::renamed(std::span<const Item> codes) const {
  std::vector<Item> items;
  for (const Item item : order()) {
    if (item >= codes.size()) throw std::invalid_argument("codes must cover every item");
    items.push_back(codes[item]);
  }
  return Family(std::make_shared<const Diagram>(
      Diagram{diagram_->nodes, diagram_->root, std::make_shared<const Order>(std::move(items))}));
}

}  // namespace zdd

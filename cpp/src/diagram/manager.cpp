#include "zdd/manager.hpp"

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"

namespace zdd {

using namespace detail;

struct Manager::State {
  State(std::span<const Item> order, const Limits& limits)
      : budget(limits),
        forest(std::make_shared<const Order>(std::vector<Item>(order.begin(), order.end())),
               budget) {}

  template <class Work>
  auto run(Work work) {
    budget.restart();
    return with_stack(budget, recursion_bytes(forest.order()->height()),
                      [&] { return work(forest); });
  }

  Budget budget;
  Forest forest;
};

Manager::Manager(std::span<const Item> order, const Limits& limits)
    : state_(std::make_shared<State>(order, limits)) {}

Manager::Handle Manager::add(const Family& family) {
  for (const Item item : family.diagram()->items())
    if (state_->forest.order()->level(item) == 0)
      throw std::invalid_argument("the manager's order lacks item " + std::to_string(item));
  return {state_, state_->run([&](Forest& forest) { return forest.thaw(*family.diagram()); })};
}

std::size_t Manager::node_count() const { return state_->forest.inner_nodes(); }

Manager::Handle Manager::Handle::combine(SetOperation operation, const Handle& other) const {
  if (state_ != other.state_) throw std::invalid_argument("the families are of two managers");
  return {state_, state_->run([&](Forest& forest) {
            return apply(forest, operation, node_, other.node_);
          })};
}

Manager::Handle Manager::Handle::filter(const Constraints& constraints) const {
  return {state_,
          state_->run([&](Forest& forest) { return constrain(forest, node_, constraints); })};
}

Manager::Handle Manager::Handle::maximal() const {
  return {state_, state_->run([&](Forest& forest) { return detail::maximal(forest, node_); })};
}

Manager::Handle Manager::Handle::minimal() const {
  return {state_, state_->run([&](Forest& forest) { return detail::minimal(forest, node_); })};
}

Family Manager::Handle::freeze() const {
  return Family(state_->run([&](Forest& forest) { return forest.freeze(node_); }));
}

}  // namespace zdd

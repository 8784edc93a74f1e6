#include "query/by_items.hpp"

#include "data/item_order.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "query/path_lister.hpp"
#include "query/row_stack.hpp"
#include "query/search_again.hpp"
#include "query/sieve.hpp"
#include "search/choices.hpp"

namespace zdd::detail {
namespace {

struct Weights : Walk::Unguided {
  Pattern pattern(Walk& walk) const { return {walk.sorted_items(), walk.weight()}; }
};

struct Counts : RowStack {
  using RowStack::RowStack;
  Pattern pattern(Walk& walk) const { return {walk.sorted_items(), count()}; }
};

}  // namespace

SharedResult by_items(Family sets, Origin origin, bool are_all_frequent) {
  return std::make_shared<ByItems>(std::move(sets), std::move(origin), are_all_frequent);
}

std::unique_ptr<Lister> make_lister(const Diagram& diagram, Budget& budget) {
  return std::make_unique<PathLister<Weights>>(diagram, budget);
}

SharedResult ByItems::part(const Family& some, Origin origin, Budget&) const {
  return by_items(some, std::move(origin));
}

Stored ByItems::stored() const {
  return {are_all_frequent_ ? Stored::Form::all_frequent : Stored::Form::by_items};
}

std::unique_ptr<Lister> ByItems::lister(Budget& budget) const {
  return std::make_unique<PathLister<Counts>>(diagram(), budget, origin.data, diagram(),
                                              origin.least_count, budget);
}

std::size_t ByItems::longest(Budget& budget) const {
  return static_cast<std::size_t>(length_range(diagram(), budget).longest);
}

std::map<std::size_t, Natural> ByItems::by_length(Budget& budget) const {
  return sizes_by_length(diagram(), budget);
}

std::map<Item, Natural> ByItems::by_item(Budget& budget) const {
  return sizes_by_item(diagram(), budget);
}

SharedResult ByItems::filter(const Constraints& constraints, Count least, Budget& budget) const {
  const Family kept(derive(item_order(), budget, [&](Forest& forest) {
    // The miner's kernels count such members by whole subdiagrams, and following them would not.
    if (are_all_frequent_ && least > origin.least_count && constraints.include.empty() &&
        has_rarest_first(origin.data, item_order()->from_root())) {
      const NodeId found = search_again(origin.data, Target::frequent, least, constraints, forest);
      return paths.contains({}) ? found : subtract(forest, found, kUnit);
    }
    const NodeId f = constrain(forest, diagram(), constraints);
    if (least <= origin.least_count) return f;
    RowStack rows(origin.data, diagram(), origin.least_count, budget);
    return with_count_at_least(forest, f, rows, least);
  }));
  if (are_all_frequent_ && keeps_all(constraints))
    return by_items(kept, origin.reaching(least), true);
  return part(kept, origin.reaching(least), budget);
}

SharedResult ByItems::only(Target target, Budget& budget) const {
  const Count threshold =
      target == Target::maximal ? std::max<Count>(origin.min_count, 1) : origin.least_count;
  if (target != Target::maximal ||
      !prefers_comparing_members(family_size(diagram(), budget), diagram().size()))
    return part(sift(paths, origin.data, target, threshold, budget), origin, budget);
  const Family outermost(derive(diagram(), budget.limits(), [&](Forest& forest, NodeId f) {
    return DownsetMaxima(forest).of(are_all_frequent_ ? unite(forest, f, kUnit)
                                                      : downset(forest, f));
  }));
  if (are_all_frequent_ && threshold == origin.least_count) return part(outermost, origin, budget);
  return part(sift(outermost, origin.data, target, threshold, budget), origin, budget);
}

}  // namespace zdd::detail

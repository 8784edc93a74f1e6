// From members to the diagram of their rules.
#include "rules/rule_set.hpp"

#include "diagram/algebra.hpp"
#include "diagram/filter.hpp"
#include "rules/dense_rules.hpp"
#include "rules/strong.hpp"

namespace zdd::detail {
namespace {

/// The paths whose antecedents have no items but `items`.
NodeId with_antecedents_in(Forest& forest, NodeId f, const std::vector<Item>& items) {
  std::vector<Item> codes;
  for (const Item code : forest.order()->from_root())
    if (code % 2) codes.push_back(code);
  for (const Item item : items)
    if (item < forest.order()->n_codes()) codes.push_back(code_of(item, false));
  return constrain(forest, f, {.within = codes});
}

}  // namespace

Patterns no_members(const SharedOrder& order, const Origin& origin, Budget& budget) {
  return Patterns(by_items(Family(derive(order, budget, [](Forest&) { return kEmpty; })), origin));
}

void validate(const RuleOptions& options) {
  if (!(options.min_confidence >= 0 && options.min_confidence <= 1))
    throw std::invalid_argument("min_confidence must be from 0 to 1");
  if (!(options.min_lift >= 0)) throw std::invalid_argument("min_lift must be at least 0");
}

RuleSet::RuleSet(Patterns members, RuleOptions options, std::optional<Family> only)
    : members(std::move(members)), options(std::move(options)), only(std::move(only)) {
  validate(this->options);
}

RuleSet::RuleSet(const Patterns& like, RuleOptions options, RuleBatch listing, Budget& budget)
    : members(no_members(like.result().item_order(), like.result().origin, budget)),
      options(std::move(options)),
      holding(budget.hold(listing.capacity_bytes())),
      listing(std::move(listing)) {}

std::shared_ptr<const RuleSet> RuleSet::part(const Family& some) const {
  const auto made = std::make_shared<RuleSet>(members, options, some);
  made->paths_.get([&] { return some; });
  made->near_.share(near_), made->counts_.share(counts_);
  return made;
}

const RuleSet::Near& RuleSet::near(Budget& budget) const {
  return near_.get([&] {
    if (members.result().stored().form == Stored::Form::all_frequent)
      return Near{members.result().paths, true};
    bool is_hereditary = false;
    const auto sides = [&](Forest& forest, NodeId f) {
      const NodeId splittable = constrain(forest, f, {.min_length = 2}),
                   near = near_sides(forest, splittable);
      is_hereditary = constrain(forest, near, {.min_length = 2}) == splittable;
      return near;
    };
    const Family found(derive(*members.family(budget.limits()).diagram(), budget.limits(), sides));
    return Near{found, is_hereditary};
  });
}

CountTable RuleSet::counts_of_sides(const Diagram& rules, Budget& budget) const {
  const Family sides(derive(members.result().item_order(), budget,
                            [&](Forest& sets) { return all_sides(sets, rules); }));
  return CountTable(*sides.diagram(), members.result().origin, budget);
}

const CountTable& RuleSet::counts(Budget& budget) const {
  return counts_.get([&] {
    return has_near_sides_only(budget)
               ? CountTable(*near(budget).sides.diagram(), members.result().origin, budget)
               : counts_of_sides(*paths(budget).diagram(), budget);
  });
}

/// Moving an item to the consequent can only lower the confidence, so each round marks one more
/// item of the last round's confident splits.
NodeId RuleSet::split_members(Forest& forest) const {
  Budget& budget = forest.budget();
  const Origin& origin = members.result().origin;
  const auto strong = [&](NodeId f, const RuleOptions& bounds) {
    if (f == kEmpty || !has_thresholds(bounds)) return f;
    const SharedDiagram candidates = forest.freeze(f);
    return has_near_sides_only(budget)
               ? strong_among(forest, *candidates, counts(budget), bounds, origin)
               : strong_among(forest, *candidates, counts_of_sides(*candidates, budget), bounds,
                              origin);
  };
  const std::vector<bool> fit = membership(options.consequent, item_order().n_codes());
  const auto next_round = [&](NodeId f) {
    return not_all_marked(forest, with_one_more_mark(forest, f, fit));
  };
  const auto wanted = [&](NodeId f) {
    if (only) f = apply(forest, SetOperation::intersect, f, forest.thaw(*only->diagram()));
    return options.antecedent ? with_antecedents_in(forest, f, *options.antecedent) : f;
  };
  const Family sets = members.family(budget.limits());
  if (options.max_consequent == 1 && !only && has_thresholds(options)) {
    if (members.result().stored().form == Stored::Form::all_frequent)
      if (const auto found = ZDD_DISPATCH(dense_rules)(*this, fit, forest)) return wanted(*found);
    if (!options.antecedent)
      return strong_splits(forest, *sets.diagram(), fit, counts(budget), options, origin);
  }
  NodeId splits = unmarked(forest, *sets.diagram()), confident = kEmpty;
  if (options.max_consequent == 1) return strong(wanted(next_round(splits)), options);
  for (std::size_t length = 0; length < options.max_consequent && splits != kEmpty; ++length) {
    splits = strong(next_round(splits), {options.min_confidence, 0, {}, {}, length + 1});
    confident = unite(forest, confident, splits);
  }
  return strong(wanted(confident), {0, options.min_lift, {}, {}, options.max_consequent});
}

const Family& RuleSet::paths(Budget& budget) const {
  return paths_.get([&] {
    const SharedOrder order = rule_order(item_order());
    if (listing) return paths_of(*listing, order, budget);
    return Family(derive(order, budget, [&](Forest& forest) { return split_members(forest); }));
  });
}

}  // namespace zdd::detail

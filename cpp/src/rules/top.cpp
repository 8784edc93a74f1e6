// The best of some rules.
#include <ranges>
#include <string>
#include <unordered_map>

#include "rules/ranking.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Keeps a walk out of the subdiagrams whose counts are too low for the bar.
class Promising : public SideCounts {
 public:
  Promising(const RuleSet& rules, const Best& best, Merit& merit, Budget& budget)
      : SideCounts(rules, budget), best_(best), merit_(merit), ticker_(budget) {
    // With one item in the consequent, its count is known from the mark on.
    if (rules.options.max_consequent > 1) {
      for (const Count count : table_.counts(budget)) by_count_[count] = {};
      return;
    }
    by_level_.resize(rules.item_order().height() + 1);
    for (const Item code : rules.paths(budget).diagram()->items())
      if (const Item item = code / 2; code == code_of(item, true))
        by_level_[rules.item_order().level(item)] = &by_count_[rules.data().item_counts()[item]];
  }

  bool enter(Level level) {
    ticker_.tick(8);
    if (++steps_ > kStepsPerBoundary * by_count_.size() && best_.bar() != bar_) raise();
    const Boundary* boundary =
        is_marked(level) && !by_level_.empty() ? by_level_[plain_level(level)] : path_.back();
    SideCounts::enter(level);
    if (table_.most(whole()) < boundary->least_at(antecedent_length()))
      return SideCounts::leave(), false;
    path_.push_back(boundary);
    return true;
  }
  void leave() { SideCounts::leave(), path_.pop_back(); }

 private:
  // Working out a boundary costs about as much as this many steps.
  static constexpr std::size_t kStepsPerBoundary = kStress ? 0 : 16;

  void raise() {
    steps_ = 0, bar_ = best_.bar();
    lowest_ = {UINT64_MAX, UINT64_MAX, bar_.length};
    for (auto& [count, boundary] : by_count_) {
      boundary = Boundary::of(bar_, merit_, count);
      if (boundary.least <= count) lowest_.least = std::min(lowest_.least, boundary.least);
      if (boundary.least_if_longer <= count)
        lowest_.least_if_longer = std::min(lowest_.least_if_longer, boundary.least_if_longer);
      ticker_.tick(64);
    }
  }

  const Best& best_;
  Merit& merit_;
  Ticker ticker_;
  Bar bar_;
  std::size_t steps_ = 0;
  std::unordered_map<Count, Boundary> by_count_;  // of the consequent
  std::vector<const Boundary*> by_level_;
  Boundary lowest_;  // for a consequent that is not known yet
  std::vector<const Boundary*> path_ = {&lowest_};
};

void offer(Best& best, const Rule& rule, Merit& merit) {
  if (const double own = merit(rule); best.bar().admits(own, rule.count, rule.antecedent.size()))
    best.add(rule, own);
}

RuleBatch best_of(const RuleSet& rules, std::uint64_t k, Merit& merit, Budget& budget) {
  Best best(k, budget);
  if (rules.listing) {
    for_each_rule(rules, budget, [&](const Rule& rule) { offer(best, rule, merit); });
    return best.take();
  }
  Walk walk(*rules.paths(budget).diagram());
  for (Promising guide(rules, best, merit, budget); walk.next(guide);) {
    const Rule counts = guide.counts();
    if (const double own = merit(counts);
        best.bar().admits(own, counts.count, guide.antecedent_length()))
      best.add(guide.rule(), own);
  }
  return best.take();
}

/// Calls `take(rules)` with the best `k` of each antecedent, or of each consequent.
template <class Take>
void for_each_group(const RuleSet& rules, Side side, std::uint64_t k, Merit& merit, Budget& budget,
                    Take take) {
  std::unordered_map<std::u32string, Best> groups;
  std::vector<Best*> of_one_item(rules.data().n_items());
  Charge charge(budget);
  for_each_rule(rules, budget, [&](const Rule& rule) {
    const std::span<const Item> items =
        side == Side::antecedent ? rule.antecedent : rule.consequent;
    Best* best = items.size() == 1 ? of_one_item[items[0]] : nullptr;
    if (!best) {
      const auto [group, is_new] = groups.try_emplace({items.begin(), items.end()}, k, budget);
      if (is_new) charge.set(groups.size() * 2 * sizeof(*group));
      best = &group->second;
    }
    if (items.size() == 1) of_one_item[items[0]] = best;
    offer(*best, rule, merit);
  });
  for (auto& [items, best] : groups) take(best.take());
}

}  // namespace

Rules Rules::top(const TopOptions& options, const Limits& limits) const {
  Budget budget(limits);
  Apart apart(data(), options, budget);
  Merit merit(options.by, data().total_weight(), budget);
  if (!options.per) {
    const auto best = [&](std::uint64_t k) { return best_of(*set_, k, merit, budget); };
    return listed(apart.among(best, merit), budget.limits());
  }
  Best all(UINT64_MAX, budget);
  Ticker ticker(budget);
  const bool minds_overlap = options.max_overlap < 1;
  for_each_group(*set_, *options.per, minds_overlap ? UINT64_MAX : options.k, merit, budget,
                 [&](RuleBatch group) {
                   if (minds_overlap) {
                     const auto first = [&](std::uint64_t k) {
                       return select(
                           group,
                           std::views::iota(std::size_t{0}, std::min<std::size_t>(k, group.size())),
                           budget);
                     };
                     group = apart.among(first, merit);
                   }
                   for (std::size_t i = 0; i < group.size(); ++i, ticker.tick(64))
                     offer(all, group[i], merit);
                 });
  return listed(all.take(), budget.limits());
}

}  // namespace zdd

#pragma once

#include <optional>

#include "query/result.hpp"
#include "query/row_stack.hpp"
#include "rules/known_counts.hpp"
#include "runtime/growing.hpp"
#include "zdd/rules.hpp"

namespace zdd::detail {

/// Splits members into rules. A member's count comes with it, and those of the two sides mostly
/// came with earlier members. The rest are worked out for many splits at once, in one pass of the
/// rows down their sorted paths.
///
/// Moving an item to the consequent can only lower the confidence, so a longer consequent is tried
/// only as an extension of a confident one.
class RuleSource {
 public:
  RuleSource(const Patterns& patterns, const RuleOptions& options, Budget& budget);

  /// Empty after the last rule.
  RuleBatch next_batch();
  bool is_finished() const { return is_listed_ && pending_.empty(); }

 private:
  /// Confident splits, whose consequents may grow. Those before `done` have been extended.
  struct Pending {
    RuleBatch splits;
    std::size_t done = 0;
  };

  // These give splits to try. A count of 0 is one that is not known yet.
  RuleBatch split_members();
  RuleBatch extend_pending();
  /// Adds the splits that move one more item to the consequent, but those that are known to fail.
  /// `key` is that of the antecedent.
  void extend(std::span<const Item> antecedent, KnownCounts::Key key,
              std::span<const Item> consequent, Count count, RuleBatch& tried);
  /// Completes the counts, and keeps the splits that are rules.
  void judge(RuleBatch& tried);
  void charge_for(const RuleBatch& tried);
  /// Fills in the counts that are 0.
  void count_unknown(const SetList& sets, std::vector<Count>& counts);

  const Diagram& diagram() const { return patterns_.result().diagram(); }
  bool is_confident(Count count, Count antecedent_count) const {
    return quotient(count, antecedent_count) >= options_.min_confidence;
  }

  Patterns patterns_;
  RuleOptions options_;
  Budget& budget_;
  std::unique_ptr<Lister> lister_;
  std::uint64_t n_members_;
  KnownCounts known_;
  std::optional<RowStack> rows_;
  std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  std::size_t items_at_once_;
  bool is_listed_ = false;
  std::vector<Pending> pending_;  // by length of consequent
  Charge charge_;
  Ticker ticker_;
};

/// By item, whether `items` has it. With no `items`, all are true.
std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items);

inline void append(RuleBatch& rules, const Rule& rule, Budget& budget) {
  for (auto* counts : {&rules.counts, &rules.antecedent_counts, &rules.consequent_counts})
    make_room(*counts, 1, budget);
  append(rules.antecedents, rule.antecedent, budget);
  append(rules.consequents, rule.consequent, budget);
  rules.counts.push_back(rule.count);
  rules.antecedent_counts.push_back(rule.antecedent_count);
  rules.consequent_counts.push_back(rule.consequent_count);
}

/// Keeps the rules that pass `test`, in their order.
template <class Test>
void keep_if(RuleBatch& rules, Budget& budget, Test test) {
  std::size_t i = 0;
  while (i < rules.size() && test(rules[i])) ++i;
  if (i == rules.size()) return;
  RuleBatch kept;
  for (std::size_t j = 0; j < rules.size(); ++j)
    if (j < i || (j > i && test(rules[j]))) append(kept, rules[j], budget);
  rules = std::move(kept);
}

double lift_of(const Rule& rule, Count total_weight);

/// Numbers that rank the rules by a measure: the higher, the better.
std::vector<double> merits(const RuleBatch& rules, Measure by, Count total_weight, Budget& budget);

}  // namespace zdd::detail

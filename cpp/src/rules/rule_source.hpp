#pragma once

#include <optional>

#include "query/lister.hpp"
#include "zdd/rules.hpp"

namespace zdd::detail {

/// Splits members into rules. A member's count comes with it, and the counts of the two sides are
/// worked out for many splits at once, in one pass of the rows down their sorted paths.
///
/// Moving an item to the consequent can only lower the confidence, so a longer consequent is tried
/// only as an extension of a confident one.
class RuleSource {
 public:
  RuleSource(const Patterns& patterns, const RuleOptions& options, Budget& budget);

  /// Empty after the last rule.
  RuleBatch next_batch();

 private:
  /// Splits to try or to extend. Each is a member and the items of its consequent.
  struct Splits {
    std::vector<std::uint32_t> members = {};
    SetList consequents = {};
    std::size_t done = 0;
  };

  bool take_members();
  Splits extend(Splits& confident);
  RuleBatch judge(const Splits& tried);
  std::vector<Count> count(const SetList& sets);

  Patterns patterns_;
  RuleOptions options_;
  Budget& budget_;
  Lister lister_;
  const Order& order_;
  RowStack rows_;
  std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  std::size_t items_at_once_;
  Batch members_;
  std::vector<Splits> pending_;  // by length of consequent
  Charge charge_;
  Ticker ticker_;
};

/// By item, whether `items` has it. With no `items`, all are true.
std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items);

double lift_of(const Rule& rule, Count total_weight);

}  // namespace zdd::detail

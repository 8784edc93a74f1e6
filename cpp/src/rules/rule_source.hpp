#pragma once

#include <optional>

#include "query/lister.hpp"
#include "rules/known_counts.hpp"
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

 private:
  /// Splits to try or to extend. Each is a member and the items of its consequent.
  struct Splits {
    std::vector<std::uint32_t> members = {};
    SetList consequents = {};
    std::vector<Count> antecedent_counts = {};  // of those to try; 0 where it is not known
    std::size_t done = 0;
  };

  Splits split_members();
  Splits extend_pending();
  /// Adds the splits of a member with one more item in the consequent, but those that are known not
  /// to be confident. Returns whether there are any.
  bool extend(Pattern whole, std::uint32_t member, std::span<const Item> consequent,
              KnownCounts::Key antecedent, Splits& tried);
  RuleBatch judge(const Splits& tried);
  /// Fills in the counts that are 0.
  void count_unknown(const SetList& sets, std::vector<Count>& counts);

  const Diagram& diagram() const { return *patterns_.result().family.diagram(); }
  bool is_confident(Count count, Count antecedent_count) const {
    return quotient(count, antecedent_count) >= options_.min_confidence;
  }

  Patterns patterns_;
  RuleOptions options_;
  Budget& budget_;
  Lister lister_;
  KnownCounts known_;
  std::optional<RowStack> rows_;
  std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  std::size_t items_at_once_;
  bool is_listed_ = false;
  Batch members_;
  std::vector<Splits> pending_;  // by length of consequent
  Charge charge_;
  Ticker ticker_;
};

/// By item, whether `items` has it. With no `items`, all are true.
std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items);

double lift_of(const Rule& rule, Count total_weight);

}  // namespace zdd::detail

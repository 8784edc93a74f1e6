// Association rules. A rule splits a member of a Patterns into an antecedent and a consequent.
#pragma once

#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "zdd/patterns.hpp"

namespace zdd {

struct Rule {
  std::span<const Item> antecedent, consequent;  ///< both ascending, and neither empty
  Count count;                                   ///< of the two together
  Count antecedent_count, consequent_count;
};

/// Rules laid end to end.
struct RuleBatch {
  SetList antecedents = {}, consequents = {};
  std::vector<Count> counts = {}, antecedent_counts = {}, consequent_counts = {};

  std::size_t size() const { return counts.size(); }
  std::size_t capacity_bytes() const;
  Rule operator[](std::size_t i) const {
    return {antecedents[i], consequents[i], counts[i], antecedent_counts[i], consequent_counts[i]};
  }
};

/// As mlxtend defines them. `p_value` is Fisher's exact test for a positive association.
enum class Measure {
  count,
  antecedent_support,
  consequent_support,
  support,
  confidence,
  lift,
  leverage,
  conviction,
  zhangs_metric,
  jaccard,
  certainty,
  kulczynski,
  p_value,
};

/// The measure of each rule, in data of this total weight.
std::vector<double> measure(const RuleBatch& rules, Measure what, Count total_weight,
                            const Limits& limits = {});

/// Thresholds are inclusive, and compare one correctly rounded quotient.
struct RuleOptions {
  double min_confidence = 0;
  double min_lift = 0;
  /// The items that each side may have. By default, any.
  std::optional<std::vector<Item>> antecedent = {}, consequent = {};
  std::size_t max_consequent = 1;
};

struct Recommendation {
  Item item;
  double confidence, lift;  ///< of its best rule
};

/// Immutable, and lazy: rules are worked out as they are listed.
class Rules {
 public:
  Rules(Patterns patterns, RuleOptions options);

  const Patterns& patterns() const { return patterns_; }
  const RuleOptions& options() const { return options_; }

  /// It takes a pass over the rules.
  std::uint64_t size(const Limits& limits = {}) const;
  RuleBatch to_batch(const Limits& limits = {}) const;

  /// The rules that meet `options` too, and whose two sides together meet the rest. A
  /// threshold of 0 is none, and any other must be no lower than these rules' own.
  Rules filter(const RuleOptions& options, const Constraints& constraints = {},
               Count least_count = 0, const Limits& limits = {}) const;
  /// The best `k`: highest first, but lowest for `p_value`. Ties go by count, then by antecedent
  /// and consequent, shorter first and then in item order.
  Rules top(std::uint64_t k, Measure by = Measure::lift, const Limits& limits = {}) const;
  /// Drops a rule if another has its consequent, a smaller antecedent and no less confidence.
  Rules non_redundant(const Limits& limits = {}) const;
  /// Up to `k` items that the basket lacks, by their best rule's confidence and then its lift. Only
  /// the sets that lie nearly within the basket are looked at.
  std::vector<Recommendation> recommend(std::span<const Item> basket, std::size_t k,
                                        const Limits& limits = {}) const;

 private:
  friend class RuleCursor;
  Rules listed(RuleBatch rules) const;

  Patterns patterns_;
  RuleOptions options_;
  std::shared_ptr<const RuleBatch> listing_;  // the rules themselves, once they are chosen by rank
};

/// Lists rules a batch at a time, in an order that depends only on the Rules.
class RuleCursor {
 public:
  explicit RuleCursor(const Rules& rules, const Limits& limits = {});
  ~RuleCursor();

  /// Empty after the last rule. Each batch has the whole timeout. After an exception it cannot go
  /// on.
  RuleBatch next_batch();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lets a range-for loop run over Rules. A Rule's items are valid until the next step.
class RuleIterator {
 public:
  using value_type = Rule;
  using difference_type = std::ptrdiff_t;

  explicit RuleIterator(const Rules& rules)
      : cursor_(std::make_unique<RuleCursor>(rules)), batch_(cursor_->next_batch()) {}
  Rule operator*() const { return batch_[at_]; }
  RuleIterator& operator++() {
    if (++at_ == batch_.size()) batch_ = cursor_->next_batch(), at_ = 0;
    return *this;
  }
  void operator++(int) { ++*this; }
  bool operator==(std::default_sentinel_t) const { return batch_.size() == 0; }

 private:
  std::unique_ptr<RuleCursor> cursor_;
  RuleBatch batch_;
  std::size_t at_ = 0;
};

inline RuleIterator begin(const Rules& rules) { return RuleIterator(rules); }
inline std::default_sentinel_t end(const Rules&) { return {}; }

}  // namespace zdd

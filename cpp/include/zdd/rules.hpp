// Association rules. A rule splits a member of a Patterns into an antecedent and a consequent.
#pragma once

#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "zdd/patterns.hpp"

namespace zdd {

namespace detail {
class RuleSet;
}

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

/// The measure of each rule, in data of this total weight. NaN where a divisor is 0.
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

/// For many baskets. The last three go with `items.items`.
struct Recommendations {
  SetList items = {};  ///< for each basket, best first
  std::vector<double> confidences = {}, lifts = {};
  SetList antecedents = {};
};

enum class Side { antecedent, consequent };

/// The best `k`: highest first, but lowest for `p_value`. Ties go by count, then by antecedent
/// and consequent, shorter first and then in item order.
struct TopOptions {
  std::uint64_t k = 10;
  Measure by = Measure::lift;
  /// The best `k` for each antecedent, or for each consequent.
  std::optional<Side> per = {};
  /// A rule is skipped if its rows have a Jaccard index above this with those of one that was
  /// taken. Of two tied rules with the same items, the more confident one is taken.
  double max_overlap = 1;
};

/// Immutable rules, held as a diagram that is built when a query first needs it. Copies share it.
class Rules {
 public:
  Rules(Patterns patterns, RuleOptions options);
  explicit Rules(std::shared_ptr<const detail::RuleSet> set) : set_(std::move(set)) {}

  /// The members that are split. Rules in an order of their own, as from `top`, keep none.
  const Patterns& patterns() const;
  const Dataset& data() const { return patterns().data(); }
  const RuleOptions& options() const;

  Natural size(const Limits& limits = {}) const;
  bool empty(const Limits& limits = {}) const;
  /// Whether they are listed in an order of their own, as from `top`.
  bool is_ranked() const;
  std::size_t node_count(const Limits& limits = {}) const;
  RuleBatch to_batch(const Limits& limits = {}) const;

  /// The rules that meet `options` too, and whose two sides together meet the rest. A
  /// threshold of 0 is none, and any other must be no lower than these rules' own. Mind that
  /// `max_consequent` is 1 unless it is set.
  Rules filter(const RuleOptions& options, const Constraints& constraints = {},
               Count least_count = 0, const Limits& limits = {}) const;
  Rules top(const TopOptions& options, const Limits& limits = {}) const;
  Rules top(std::uint64_t k, Measure by = Measure::lift, const Limits& limits = {}) const {
    return top({k, by}, limits);
  }
  /// As those of Patterns.
  Rules slice(const Natural& first, const Natural& last, const Limits& limits = {}) const;
  Rules at(const std::vector<Natural>& positions, const Limits& limits = {}) const;
  Rules sample(std::uint64_t n, std::uint64_t seed, const Limits& limits = {}) const;
  /// The same rules in the same order, counted in other rows with the same item codes.
  Rules evaluate(const Dataset& other, const Limits& limits = {}) const;
  /// Drops a rule if another has its consequent, a smaller antecedent and no less confidence.
  Rules non_redundant(const Limits& limits = {}) const;
  /// Up to `k` items that the basket lacks, by their best rule's confidence and then its lift.
  std::vector<Recommendation> recommend(std::span<const Item> basket, std::size_t k,
                                        const Limits& limits = {}) const;

  Recommendations recommend_all(const SetList& baskets, std::size_t k,
                                const Limits& limits = {}) const;

  /// For the engine's own use. `listed` gives these rules instead, of the same data.
  const detail::RuleSet& set() const { return *set_; }
  Rules listed(RuleBatch rules, const Limits& limits) const;

 private:
  std::shared_ptr<const detail::RuleSet> set_;
};

struct BestRuleOptions {
  TopOptions top = {.by = Measure::leverage};  ///< without `per`
  RuleOptions rules = {};                      ///< with one item in the consequent
  Count min_count = 1;
  std::optional<std::size_t> max_length = {};  ///< of both sides together
  std::vector<Item> exclude = {};
};

/// The best non-redundant rules, exactly, by a search whose bound rises as it finds them.
Rules best_rules(const Dataset& data, const BestRuleOptions& options, const Limits& limits = {});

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

#pragma once

#include <array>
#include <vector>

#include "rules/fisher.hpp"
#include "runtime/budget.hpp"
#include "zdd/rules.hpp"

namespace zdd::detail {

/// One measure of rules in data of one total weight. Only a rule's counts matter.
class Merit {
 public:
  /// From the counts of rules, of their antecedents and of their consequents, and the total.
  using Fill = void (*)(const Count*, const Count*, const Count*, Count, std::span<double>);

  /// `n_rules` is how many it will be asked about, if that is known.
  Merit(Measure by, Count total, Budget& budget, std::size_t n_rules = 0);

  double value(const Rule& rule);
  /// Of the rules from `first` on.
  void values(const RuleBatch& rules, std::size_t first, std::span<double> values);
  /// A number that ranks rules by the measure: the higher, the better.
  double operator()(const Rule& rule) {
    return by_ == Measure::p_value ? tested(rule, true) : value(rule);
  }
  /// No rule with this consequent, this count or a lower one, and these misses or more, has more
  /// merit.
  double at_best(Count count, Count consequent_count, Count misses = 0) {
    if (by_ == Measure::antecedent_support) misses = total_ - consequent_count;
    return (*this)({{}, {}, count, count + misses, consequent_count});
  }

 private:
  using Counts = std::array<Count, 3>;
  struct alignas(32) Tested {
    Counts counts;
    double value;
  };

  Tested& slot(const Rule& rule);
  /// The p-value, or its merit.
  double tested(const Rule& rule, bool as_merit);

  Measure by_;
  Count total_;
  Fill fill_;
  Ticker ticker_;
  unsigned tested_bits_;
  std::vector<Tested> tested_;  // near the threshold, tables repeat a lot
};

}  // namespace zdd::detail

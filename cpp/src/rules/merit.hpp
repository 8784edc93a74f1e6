#pragma once

#include <vector>

#include "rules/fisher.hpp"
#include "runtime/budget.hpp"
#include "zdd/rules.hpp"

namespace zdd::detail {

/// One measure of rules in data of one total weight. Only a rule's counts matter.
class Merit {
 public:
  /// `n_rules` is how many it will be asked about, if that is known.
  Merit(Measure by, Count total, Budget& budget, std::size_t n_rules = 0);

  double value(const Rule& rule);
  /// A number that ranks rules by the measure: the higher, the better.
  double operator()(const Rule& rule) {
    return by_ == Measure::p_value ? -chance(rule).log_odds() : value(rule);
  }
  /// No rule with this consequent, and this count or a lower one, has more merit.
  double at_best(Count count, Count consequent_count) {
    const Count misses = by_ == Measure::antecedent_support ? total_ - consequent_count : 0;
    return (*this)({{}, {}, count, count + misses, consequent_count});
  }

 private:
  Chance chance(const Rule& rule);

  Measure by_;
  Count total_;
  Ticker ticker_;
  unsigned tested_bits_;
  std::vector<std::pair<Table, Chance>> tested_;  // near the threshold, tables repeat a lot
};

}  // namespace zdd::detail

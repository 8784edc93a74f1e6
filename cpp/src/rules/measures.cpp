#include <algorithm>
#include <cmath>

#include "rules/rule_source.hpp"

namespace zdd {
namespace {

/// The chance of at least this many rows with both sides, were the sides independent.
class FisherTest {
 public:
  FisherTest(Count total, detail::Budget& budget) : total_(total), ticker_(budget) {}

  double operator()(const Rule& rule) {
    const Count a = rule.antecedent_count, c = rule.consequent_count;
    // Sum the tail that falls away from the count, so that its terms only shrink.
    const bool is_above_mean = detail::lift_of(rule, total_) >= 1;
    if (!is_above_mean && (rule.count == 0 || a - rule.count >= total_ - c))
      return 1;  // it cannot be less
    const Count both = is_above_mean ? rule.count : rule.count - 1,
                neither = total_ - a - (c - both);
    const double first = log_factorial(a) + log_factorial(total_ - a) + log_factorial(c) +
                         log_factorial(total_ - c) - log_factorial(total_) - log_factorial(both) -
                         log_factorial(a - both) - log_factorial(c - both) - log_factorial(neither);
    double falling[2] = {static_cast<double>(a - both), static_cast<double>(c - both)};
    double rising[2] = {static_cast<double>(both), static_cast<double>(neither)};
    if (!is_above_mean) std::swap(falling, rising);
    double sum = 0;
    for (double term = 1; term > 1e-14 * sum; ticker_.tick()) {
      sum += term;
      term *= falling[0]-- * falling[1]-- / (++rising[0] * ++rising[1]);
    }
    const double tail = std::min(1.0, std::exp(first) * sum);
    return is_above_mean ? tail : 1 - tail;
  }

 private:
  double log_factorial(Count n) {
    Known& known = known_[n % known_.size()];
    if (int sign = 0; known.n != n) known = {n, lgamma_r(static_cast<double>(n) + 1, &sign)};
    return known.value;
  }

  struct Known {
    Count n = 0;
    double value = 0;
  };
  Count total_;
  std::vector<Known> known_ = std::vector<Known>(4096);
  detail::Ticker ticker_;
};

[[gnu::always_inline]] inline double simple_measure(const Rule& rule, Measure what, Count total) {
  const auto share = [&](Count count) { return quotient(count, total); };
  const auto confidence = [&] { return quotient(rule.count, rule.antecedent_count); };
  const double both = share(rule.count), a = share(rule.antecedent_count),
               c = share(rule.consequent_count);
  switch (what) {
    case Measure::count:
      return static_cast<double>(rule.count);
    case Measure::antecedent_support:
      return a;
    case Measure::consequent_support:
      return c;
    case Measure::support:
      return both;
    case Measure::confidence:
      return confidence();
    case Measure::lift:
      return detail::lift_of(rule, total);
    case Measure::leverage:
      return both - a * c;
    case Measure::conviction:
      if (rule.count == rule.antecedent_count) return INFINITY;
      return quotient(total - rule.consequent_count, rule.antecedent_count, total,
                      rule.antecedent_count - rule.count);
    case Measure::zhangs_metric: {
      const double bound = std::max(both * (1 - a), a * (c - both));
      return bound == 0 ? 0 : (both - a * c) / bound;
    }
    case Measure::jaccard:
      return quotient(rule.count, rule.antecedent_count + (rule.consequent_count - rule.count));
    case Measure::certainty:
      return c == 1 ? 0 : (confidence() - c) / (1 - c);
    case Measure::kulczynski:
      return (confidence() + quotient(rule.count, rule.consequent_count)) / 2;
    case Measure::p_value:
      break;
  }
  throw std::invalid_argument("unknown measure");
}

}  // namespace

double detail::lift_of(const Rule& rule, Count total_weight) {
  return quotient(rule.count, total_weight, rule.antecedent_count, rule.consequent_count);
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total_weight,
                            const Limits& limits) {
  detail::Budget budget(limits);
  std::vector<double> values(rules.size());
  if (what == Measure::p_value) {
    FisherTest test(total_weight, budget);
    for (std::size_t i = 0; i < rules.size(); ++i) values[i] = test(rules[i]);
  } else {
    for (std::size_t i = 0; i < rules.size(); ++i)
      values[i] = simple_measure(rules[i], what, total_weight);
  }
  return values;
}

}  // namespace zdd

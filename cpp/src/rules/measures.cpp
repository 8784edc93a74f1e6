#include <algorithm>
#include <array>
#include <cmath>

#include "rules/rule_source.hpp"

namespace zdd {
namespace {

/// The chance of at least this many rows with both sides, were the sides independent.
class FisherTest {
 public:
  FisherTest(Count total, detail::Budget& budget) : total_(total), ticker_(budget) {}

  /// Near the threshold, where most rules are, the three counts repeat a lot.
  double operator()(const Rule& rule) {
    const std::array counts = {rule.count, rule.antecedent_count, rule.consequent_count};
    Tested& tested =
        tested_[detail::mix(counts[0] << 32 ^ counts[1], counts[2]) >> (64 - kTestedBits)];
    if (tested.counts != counts) tested = {counts, p_value(rule)};
    return tested.p_value;
  }

 private:
  static constexpr unsigned kTestedBits = 11;

  double p_value(const Rule& rule) {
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

  double log_factorial(Count n) {
    Known& known = known_[n % known_.size()];
    if (int sign = 0; known.n != n) known = {n, lgamma_r(static_cast<double>(n) + 1, &sign)};
    return known.value;
  }

  struct Known {
    Count n = 0;
    double value = 0;
  };
  struct Tested {
    std::array<Count, 3> counts = {};
    double p_value = 1;
  };
  Count total_;
  std::vector<Tested> tested_ = std::vector<Tested>(1 << kTestedBits);
  std::vector<Known> known_ = std::vector<Known>(4096);
  detail::Ticker ticker_;
};

}  // namespace

double detail::lift_of(const Rule& rule, Count total_weight) {
  return quotient(rule.count, total_weight, rule.antecedent_count, rule.consequent_count);
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total,
                            const Limits& limits) {
  detail::Budget budget(limits);
  const auto of_each = [&](auto formula) {
    std::vector<double> values;
    make_room(values, rules.size(), budget);
    detail::Ticker(budget).in_parts(rules.size(), [&](std::size_t first, std::size_t last) {
      values.resize(last);
      for (std::size_t i = first; i < last; ++i) values[i] = formula(rules[i]);
    });
    return values;
  };
  const auto both = [=](const Rule& r) { return quotient(r.count, total); };
  const auto left = [=](const Rule& r) { return quotient(r.antecedent_count, total); };
  const auto right = [=](const Rule& r) { return quotient(r.consequent_count, total); };
  const auto confidence = [](const Rule& r) { return quotient(r.count, r.antecedent_count); };
  const auto leverage = [=](const Rule& r) { return both(r) - left(r) * right(r); };
  switch (what) {
    case Measure::count:
      return of_each([](const Rule& r) { return static_cast<double>(r.count); });
    case Measure::antecedent_support:
      return of_each(left);
    case Measure::consequent_support:
      return of_each(right);
    case Measure::support:
      return of_each(both);
    case Measure::confidence:
      return of_each(confidence);
    case Measure::lift:
      return of_each([=](const Rule& r) { return detail::lift_of(r, total); });
    case Measure::leverage:
      return of_each(leverage);
    case Measure::conviction:
      return of_each([=](const Rule& r) -> double {
        if (r.count == r.antecedent_count) return INFINITY;
        return quotient(total - r.consequent_count, r.antecedent_count, total,
                        r.antecedent_count - r.count);
      });
    case Measure::zhangs_metric:
      return of_each([=](const Rule& r) {
        const double bound = std::max(both(r) * (1 - left(r)), left(r) * (right(r) - both(r)));
        return bound == 0 ? 0 : leverage(r) / bound;
      });
    case Measure::jaccard:
      return of_each([](const Rule& r) {
        return quotient(r.count, r.antecedent_count + (r.consequent_count - r.count));
      });
    case Measure::certainty:
      return of_each([=](const Rule& r) {
        return right(r) == 1 ? 0 : (confidence(r) - right(r)) / (1 - right(r));
      });
    case Measure::kulczynski:
      return of_each([=](const Rule& r) {
        return (confidence(r) + quotient(r.count, r.consequent_count)) / 2;
      });
    case Measure::p_value:
      return of_each(FisherTest(total, budget));
  }
  throw std::invalid_argument("unknown measure");
}

}  // namespace zdd

#include <algorithm>
#include <cmath>

#include "rules/fisher.hpp"
#include "rules/rule_source.hpp"

namespace zdd {
namespace {

using namespace detail;

Table table_of(const Rule& r, Count total) {
  const Count second_only = r.consequent_count - r.count;
  return {r.count, r.antecedent_count - r.count, second_only,
          total - r.antecedent_count - second_only};
}

template <class Formula>
std::vector<double> of_each(const RuleBatch& rules, Budget& budget, Formula formula) {
  std::vector<double> values;
  make_room(values, rules.size(), budget);
  Ticker(budget).in_parts(rules.size(), [&](std::size_t first, std::size_t last) {
    values.resize(last);
    for (std::size_t i = first; i < last; ++i) values[i] = formula(rules[i]);
  });
  return values;
}

/// A number for each rule's p-value. Near the threshold, where most rules are, tables repeat a lot.
std::vector<double> of_each_test(const RuleBatch& rules, Count total, Budget& budget,
                                 double (Chance::*number)() const) {
  constexpr unsigned kBits = 11;
  std::vector<std::pair<Table, double>> known(1 << kBits);
  Ticker ticker(budget);
  return of_each(rules, budget, [&](const Rule& rule) {
    const Table table = table_of(rule, total);
    auto& [tested, value] =
        known[mix(table.both << 32 ^ table.first_only, table.second_only) >> (64 - kBits)];
    if (tested == table) return value;
    ticker.tick(256);
    tested = table;
    return value = (fisher_greater(table).*number)();
  });
}

}  // namespace

double detail::lift_of(const Rule& rule, Count total_weight) {
  return quotient(rule.count, total_weight, rule.antecedent_count, rule.consequent_count);
}

std::vector<double> detail::merits(const RuleBatch& rules, Measure by, Count total,
                                   Budget& budget) {
  if (by != Measure::p_value) return measure(rules, by, total, budget.limits());
  std::vector<double> values = of_each_test(rules, total, budget, &Chance::log_odds);
  for (double& value : values) value = -value;
  return values;
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total,
                            const Limits& limits) {
  Budget budget(limits);
  const auto of_each = [&](auto formula) { return zdd::of_each(rules, budget, formula); };
  const auto product = [](Count a, Count b) {
    return static_cast<double>(a) * static_cast<double>(b);
  };
  const auto both = [=](const Rule& r) { return quotient(r.count, total); };
  const auto left = [=](const Rule& r) { return quotient(r.antecedent_count, total); };
  const auto right = [=](const Rule& r) { return quotient(r.consequent_count, total); };
  const auto confidence = [](const Rule& r) { return quotient(r.count, r.antecedent_count); };
  // A difference of supports would lose its digits where the sides are nearly independent.
  const auto excess_over = [=](const Rule& r, double bound) {
    return bound == 0 ? 0 : table_of(r, total).excess() / bound;
  };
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
      return of_each([=](const Rule& r) { return excess_over(r, product(total, total)); });
    case Measure::conviction:
      return of_each([=](const Rule& r) -> double {
        if (r.count == r.antecedent_count) return INFINITY;
        return quotient(total - r.consequent_count, r.antecedent_count, total,
                        r.antecedent_count - r.count);
      });
    case Measure::zhangs_metric:
      return of_each([=](const Rule& r) {
        return excess_over(r, std::max(product(r.count, total - r.antecedent_count),
                                       product(r.antecedent_count, r.consequent_count - r.count)));
      });
    case Measure::jaccard:
      return of_each([](const Rule& r) {
        return quotient(r.count, r.antecedent_count + (r.consequent_count - r.count));
      });
    case Measure::certainty:
      return of_each([=](const Rule& r) {
        return excess_over(r, product(r.antecedent_count, total - r.consequent_count));
      });
    case Measure::kulczynski:
      return of_each([=](const Rule& r) {
        return (confidence(r) + quotient(r.count, r.consequent_count)) / 2;
      });
    case Measure::p_value:
      return of_each_test(rules, total, budget, &Chance::value);
  }
  throw std::invalid_argument("unknown measure");
}

}  // namespace zdd

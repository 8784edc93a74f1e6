#include <algorithm>
#include <bit>
#include <cmath>

#include "diagram/node.hpp"
#include "rules/merit.hpp"
#include "runtime/growing.hpp"

namespace zdd {
namespace {

using namespace detail;

Table table_of(const Rule& r, Count total) {
  const Count second_only = r.consequent_count - r.count;
  return {r.count, r.antecedent_count - r.count, second_only,
          total - r.antecedent_count - second_only};
}

/// Rounded once, as the excess is, so that a ratio of 1 is exactly that at any weight.
double product(Count a, Count b) {
  __extension__ using Wide = unsigned __int128;
  return (a | b) >> 26 ? static_cast<double>(Wide{a} * b)
                       : static_cast<double>(static_cast<std::int64_t>(a * b));
}

/// Every measure but the p-value.
[[gnu::always_inline]] inline double formula(Measure what, const Rule& r, Count total) {
  const Count both = r.count, left = r.antecedent_count, right = r.consequent_count;
  // Only rules that were counted on other data can have a divisor of 0.
  const auto ratio = [](Count a, Count b) -> double { return b == 0 ? NAN : quotient(a, b); };
  const auto ratio_of_products = [=](Count a, Count b, Count c, Count d) {
    return total >> 26 ? quotient(a, b, c, d) : product(a, b) / product(c, d);
  };
  // A difference of supports would lose its digits where the sides are nearly independent.
  const auto excess_over = [&](double bound) {
    if (bound == 0) return 0.0;
    return (total >> 31
                ? table_of(r, total).excess()
                : static_cast<double>(static_cast<std::int64_t>(both * total - left * right))) /
           bound;
  };
  switch (what) {
    case Measure::count:
      return static_cast<double>(both);
    case Measure::antecedent_support:
      return ratio(left, total);
    case Measure::consequent_support:
      return ratio(right, total);
    case Measure::support:
      return ratio(both, total);
    case Measure::confidence:
      return ratio(both, left);
    case Measure::lift:
      return left == 0 || right == 0 ? NAN : ratio_of_products(both, total, left, right);
    case Measure::leverage:
      return total == 0 ? NAN : excess_over(product(total, total));
    case Measure::conviction:
      return left == 0      ? NAN
             : both == left ? INFINITY
                            : ratio_of_products(total - right, left, total, left - both);
    case Measure::zhangs_metric:
      return left == 0
                 ? NAN
                 : excess_over(std::max(product(both, total - left), product(left, right - both)));
    case Measure::jaccard:
      return ratio(both, left + (right - both));
    case Measure::certainty:
      return left == 0 ? NAN : excess_over(product(left, total - right));
    case Measure::kulczynski:
      return (ratio(both, left) + ratio(both, right)) / 2;
    case Measure::p_value:
      break;
  }
  throw std::invalid_argument("unknown measure");
}

}  // namespace

Merit::Merit(Measure by, Count total, Budget& budget, std::size_t n_rules)
    : by_(by),
      total_(total),
      ticker_(budget),
      tested_bits_(std::clamp<unsigned>(std::bit_width(n_rules / 16), 11, 17)),
      tested_((by == Measure::p_value) << tested_bits_, {Table{}, fisher_greater({})}) {}

Chance Merit::chance(const Rule& rule) {
  const Table table = table_of(rule, total_);
  auto& [tested, chance] =
      tested_[mix(table.both << 32 ^ table.first_only, table.second_only) >> (64 - tested_bits_)];
  if (tested == table) return chance;
  ticker_.tick(256);
  tested = table;
  return chance = fisher_greater(table);
}

double Merit::value(const Rule& rule) {
  return by_ == Measure::p_value ? chance(rule).value() : formula(by_, rule, total_);
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total,
                            const Limits& limits) {
  Budget budget(limits);
  Merit merit(what, total, budget, rules.size());
  std::vector<double> values;
  make_room(values, rules.size(), budget);
  Ticker(budget).in_parts(rules.size(), [&](std::size_t first, std::size_t last) {
    values.resize(last);
    const auto fill = [&](auto value_of) {
      for (std::size_t i = first; i < last; ++i)
        values[i] = value_of(
            Rule{{}, {}, rules.counts[i], rules.antecedent_counts[i], rules.consequent_counts[i]});
    };
    if (what == Measure::p_value) return fill([&](const Rule& rule) { return merit.value(rule); });
    // A loop for each measure, so that none asks which it is.
    [&]<int... own>(std::integer_sequence<int, own...>) {
      ((what == Measure{own} &&
        (fill([=](const Rule& rule) { return formula(Measure{own}, rule, total); }), true)) ||
       ...);
    }(std::make_integer_sequence<int, static_cast<int>(Measure::p_value)>());
  });
  return values;
}

}  // namespace zdd

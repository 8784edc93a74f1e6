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
  // A difference of supports would lose its digits where the sides are nearly independent.
  const auto excess_over = [&](double bound) {
    return bound == 0 ? 0 : table_of(r, total).excess() / bound;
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
      return left == 0 || right == 0 ? NAN : quotient(both, total, left, right);
    case Measure::leverage:
      return total == 0 ? NAN : excess_over(product(total, total));
    case Measure::conviction:
      return left == 0      ? NAN
             : both == left ? INFINITY
                            : quotient(total - right, left, total, left - both);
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
      tested_((by == Measure::p_value) << tested_bits_, {{}, NAN}) {}

Merit::Tested& Merit::slot(const Rule& rule) {
  return tested_[mix(rule.count << 32 ^ rule.antecedent_count, rule.consequent_count) >>
                 (64 - tested_bits_)];
}

double Merit::tested(const Rule& rule, bool as_merit) {
  Tested& known = slot(rule);
  const Count tag = Count{as_merit} << 63;  // no count has that bit
  const Counts own = {rule.count | tag, rule.antecedent_count, rule.consequent_count};
  if (((known.counts[0] ^ own[0]) | (known.counts[1] ^ own[1]) | (known.counts[2] ^ own[2])) == 0 &&
      !std::isnan(known.value))
    return known.value;
  ticker_.tick(256);
  const Chance chance = fisher_greater(table_of(rule, total_));
  return (known = {own, as_merit ? -chance.log_odds() : chance.value()}).value;
}

double Merit::value(const Rule& rule) {
  return by_ == Measure::p_value ? tested(rule, false) : formula(by_, rule, total_);
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total,
                            const Limits& limits) {
  Budget budget(limits);
  Merit merit(what, total, budget, rules.size());
  std::vector<double> values;
  make_room(values, rules.size(), budget);
  Ticker(budget).in_parts(rules.size(), [&](std::size_t first, std::size_t last) {
    values.resize(last);
    for (std::size_t i = first; i < last && what == Measure::p_value; ++i) {
      merit.expect(rules[std::min(i + 8, last - 1)]);
      values[i] = merit.value(rules[i]);
    }
    // A loop of its own for each measure, with no choice left in it.
    [&]<std::size_t... own>(std::index_sequence<own...>) {
      const auto fill = [&](auto measure) {
        for (std::size_t i = first; i < last; ++i) values[i] = formula(measure, rules[i], total);
      };
      ((what == static_cast<Measure>(own)
            ? fill(std::integral_constant<Measure, static_cast<Measure>(own)>())
            : void()),
       ...);
    }(std::make_index_sequence<static_cast<std::size_t>(Measure::p_value)>());
  });
  return values;
}

}  // namespace zdd

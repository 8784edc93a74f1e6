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

/// Arithmetic on counts that rounds once, so that a ratio of 1 is exactly that at any weight.
struct AnyCounts {
  using Number = Count;
  static Count of(Count count) { return count; }
  static double real(Count count) { return static_cast<double>(count); }
  static double ratio(Count a, Count b) { return quotient(a, b); }
  static double ratio(Count a, Count b, Count c, Count d) { return quotient(a, b, c, d); }
  static double product(Count a, Count b) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<double>(Wide{a} * b);
  }
  static double excess(Count both, Count left, Count right, Count total) {
    return table_of({{}, {}, both, left, right}, total).excess();
  }
};

/// The same for a total whose square is a double. It has no branches, so its loops are vectorised.
struct SmallCounts {
  static constexpr Count kMost = 1 << 26;
  using Number = double;
  static double of(Count count) { return static_cast<std::int32_t>(count); }
  static double real(double count) { return count; }
  static double ratio(double a, double b) { return a / b; }
  static double ratio(double a, double b, double c, double d) { return a * b / (c * d); }
  static double product(double a, double b) { return a * b; }
  static double excess(double both, double left, double right, double total) {
    return both * total - left * right;
  }
};

/// Every measure but the p-value. Only rules that were counted on other data can have a divisor of
/// 0.
template <Measure what, class Exact>
void fill(const Count* counts, const Count* antecedent_counts, const Count* consequent_counts,
          Count total_weight, std::span<double> values) {
  using Number = typename Exact::Number;
  const Number total = Exact::of(total_weight);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Number both = Exact::of(counts[i]), left = Exact::of(antecedent_counts[i]),
                 right = Exact::of(consequent_counts[i]);
    // Both sides are computed before the choice, which keeps it from being a branch.
    const auto unless_zero = [](auto number, double instead, double value) {
      return number == 0 ? instead : value;
    };
    const auto ratio = [&](Number a, Number b) { return unless_zero(b, NAN, Exact::ratio(a, b)); };
    // A difference of supports would lose its digits where the sides are nearly independent.
    const auto excess_over = [&](double bound) {
      return unless_zero(bound, 0, Exact::excess(both, left, right, total) / bound);
    };
    double& value = values[i];
    if (what == Measure::count) value = Exact::real(both);
    if (what == Measure::antecedent_support) value = ratio(left, total);
    if (what == Measure::consequent_support) value = ratio(right, total);
    if (what == Measure::support) value = ratio(both, total);
    if (what == Measure::confidence) value = ratio(both, left);
    if (what == Measure::lift)
      value = unless_zero(std::min(left, right), NAN, Exact::ratio(both, total, left, right));
    if (what == Measure::leverage)
      value = unless_zero(total, NAN, excess_over(Exact::product(total, total)));
    if (what == Measure::conviction)
      value = unless_zero(left, NAN,
                          unless_zero(left - both, INFINITY,
                                      Exact::ratio(total - right, left, total, left - both)));
    if (what == Measure::zhangs_metric)
      value = unless_zero(left, NAN,
                          excess_over(std::max(Exact::product(both, total - left),
                                               Exact::product(left, right - both))));
    if (what == Measure::jaccard) value = ratio(both, left + (right - both));
    if (what == Measure::certainty)
      value = unless_zero(left, NAN, excess_over(Exact::product(left, total - right)));
    if (what == Measure::kulczynski) value = (ratio(both, left) + ratio(both, right)) / 2;
  }
}

Merit::Fill filler(Measure what, Count total) {
  constexpr auto kFormulas = static_cast<std::size_t>(Measure::p_value);
  if (static_cast<std::size_t>(what) > kFormulas) throw std::invalid_argument("unknown measure");
  return [&]<std::size_t... own>(std::index_sequence<own...>) {
    return std::array<Merit::Fill, kFormulas + 1>{
        total <= SmallCounts::kMost
            ? fill<static_cast<Measure>(own), SmallCounts>
            : fill<static_cast<Measure>(own), AnyCounts>...}[static_cast<std::size_t>(what)];
  }(std::make_index_sequence<kFormulas>());
}

}  // namespace

Merit::Merit(Measure by, Count total, Budget& budget, std::size_t n_rules)
    : by_(by),
      total_(total),
      fill_(filler(by, total)),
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
  if (by_ == Measure::p_value) return tested(rule, false);
  double value = 0;
  fill_(&rule.count, &rule.antecedent_count, &rule.consequent_count, total_, {&value, 1});
  return value;
}

void Merit::values(const RuleBatch& rules, std::size_t first, std::span<double> values) {
  if (by_ != Measure::p_value)
    return fill_(&rules.counts[first], &rules.antecedent_counts[first],
                 &rules.consequent_counts[first], total_, values);
  const auto counts_at = [&](std::size_t i) -> Rule {
    return {{}, {}, rules.counts[i], rules.antecedent_counts[i], rules.consequent_counts[i]};
  };
  for (std::size_t i = 0; i < values.size(); ++i) {
    __builtin_prefetch(&slot(counts_at(first + std::min(i + 8, values.size() - 1))));
    values[i] = tested(counts_at(first + i), false);
  }
}

std::vector<double> measure(const RuleBatch& rules, Measure what, Count total,
                            const Limits& limits) {
  Budget budget(limits);
  Merit merit(what, total, budget, rules.size());
  std::vector<double> values;
  make_room(values, rules.size(), budget);
  Ticker(budget).in_parts(rules.size(), [&](std::size_t first, std::size_t last) {
    values.resize(last);
    merit.values(rules, first, std::span(values).subspan(first));
  });
  return values;
}

}  // namespace zdd

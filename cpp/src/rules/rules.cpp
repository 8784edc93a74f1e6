#include "zdd/rules.hpp"

#include <algorithm>
#include <ranges>
#include <sstream>

#include "diagram/filter.hpp"
#include "diagram/position.hpp"
#include "rules/rule_set.hpp"

namespace zdd {

using namespace detail;

namespace {

std::optional<std::vector<Item>> common(std::optional<std::vector<Item>> a,
                                        const std::optional<std::vector<Item>>& b,
                                        std::size_t n_items) {
  if (!a) return b;
  const std::vector<bool> in_b = membership(b, n_items);
  std::erase_if(*a, [&](Item item) { return item >= n_items || !in_b[item]; });
  return a;
}

void refuse_lower(const char* name, double asked, double met) {
  if (asked == 0 || asked >= met) return;
  std::ostringstream message;
  message.precision(15);
  message << "these rules were made with " << name << '=' << met
          << ", and a filter cannot bring back those below it; make the rules again";
  throw std::invalid_argument(message.str());
}

RuleBatch filtered(const RuleSet& rules, const RuleOptions& options, const Constraints& constraints,
                   Count least_count, Budget& budget) {
  const std::size_t n_items = rules.data().n_items();
  const std::vector<bool> allowed = allowed_items(constraints, n_items),
                          fits_antecedent = membership(options.antecedent, n_items),
                          fits_consequent = membership(options.consequent, n_items);
  RuleList kept(budget);
  for_each_rule(rules, budget, [&](const Rule& rule) {
    const auto all_fit = [&](std::span<const Item> side, const std::vector<bool>& fit) {
      return std::ranges::all_of(side, [&](Item item) { return fit[item] && allowed[item]; });
    };
    const auto has = [&](Item item) {
      return std::ranges::binary_search(rule.antecedent, item) ||
             std::ranges::binary_search(rule.consequent, item);
    };
    const std::size_t length = rule.antecedent.size() + rule.consequent.size();
    if (rule.count >= least_count &&
        (!has_thresholds(options) ||
         (rule.count > 0 && is_strong(rule, options, rules.data().total_weight()))) &&
        length >= constraints.min_length && length <= constraints.max_length.value_or(length) &&
        rule.consequent.size() <= options.max_consequent &&
        all_fit(rule.antecedent, fits_antecedent) && all_fit(rule.consequent, fits_consequent) &&
        std::ranges::all_of(constraints.include, has))
      kept.add(rule);
  });
  return kept.take();
}

}  // namespace

std::size_t RuleBatch::capacity_bytes() const {
  return antecedents.capacity_bytes() + consequents.capacity_bytes() +
         3 * counts.capacity() * sizeof(Count);
}

Rules::Rules(Patterns patterns, RuleOptions options) {
  Budget budget({});
  set_ = std::make_shared<const RuleSet>(Patterns(patterns.result().occurring(budget)),
                                         std::move(options));
}

const Patterns& Rules::patterns() const { return set_->members; }
const RuleOptions& Rules::options() const { return set_->options; }

bool Rules::is_ranked() const { return set_->listing.has_value(); }

bool Rules::empty(const Limits& limits) const {
  Budget budget(limits);
  return set_->listing ? set_->listing->size() == 0 : set_->paths(budget).empty();
}

Rules Rules::listed(RuleBatch rules, const Limits& limits) const {
  Budget budget(limits);
  return Rules(std::make_shared<const RuleSet>(patterns(), options(), std::move(rules), budget));
}

Natural Rules::size(const Limits& limits) const {
  Budget budget(limits);
  return set_->listing ? Natural(set_->listing->size()) : set_->paths(budget).size(budget.limits());
}

std::size_t Rules::node_count(const Limits& limits) const {
  Budget budget(limits);
  return set_->paths(budget).node_count();
}

RuleBatch Rules::to_batch(const Limits& limits) const {
  Budget budget(limits);
  if (set_->listing)
    return select(*set_->listing, std::views::iota(std::size_t{0}, set_->listing->size()), budget);
  RuleList all(budget);
  std::size_t rules = 0, items = 0;
  for (const auto& [length, number] : set_->paths(budget).by_length(budget.limits())) {
    const std::size_t own = *std::min(number, Natural(std::uint64_t{1} << 44)).to_uint64();
    rules += own, items += own * length;
  }
  all.expect(rules, items);
  for_each_rule(*set_, budget, [&](const Rule& rule) { all.add(rule); });
  return all.take();
}

Rules Rules::filter(const RuleOptions& options, const Constraints& constraints, Count least_count,
                    const Limits& limits) const {
  const RuleOptions& own = set_->options;
  validate(options);
  refuse_lower("min_confidence", options.min_confidence, own.min_confidence);
  refuse_lower("min_lift", options.min_lift, own.min_lift);
  Budget budget(limits);
  const Patterns members = patterns().filter(constraints, least_count, budget.limits());
  const RuleOptions both = {std::max(own.min_confidence, options.min_confidence),
                            std::max(own.min_lift, options.min_lift),
                            common(own.antecedent, options.antecedent, data().n_items()),
                            common(own.consequent, options.consequent, data().n_items()),
                            std::min(own.max_consequent, options.max_consequent)};
  if (!set_->listing) return Rules(std::make_shared<const RuleSet>(members, both, set_->only));
  return Rules(members, both)
      .listed(filtered(*set_, options, constraints, least_count, budget), budget.limits());
}

Rules Rules::slice(const Natural& first, const Natural& last, const Limits& limits) const {
  Budget budget(limits);
  if (!set_->listing)
    return Rules(set_->part(set_->paths(budget).slice(first, last, budget.limits())));
  const std::size_t end = *std::min(last, Natural(set_->listing->size())).to_uint64();
  const auto positions = std::views::iota(*std::min(first, Natural(end)).to_uint64(), end);
  return listed(select(*set_->listing, positions, budget), budget.limits());
}

Rules Rules::at(const std::vector<Natural>& positions, const Limits& limits) const {
  Budget budget(limits);
  const std::vector<std::size_t> ranks = ranks_of(positions, size(budget.limits()), budget);
  if (set_->listing) {
    const auto plain =
        positions | std::views::transform([](const Natural& at) { return *at.to_uint64(); });
    return listed(select(*set_->listing, plain, budget), budget.limits());
  }
  const Rules chosen(set_->part(set_->paths(budget).at(positions, budget.limits())));
  return listed(select(chosen.to_batch(budget.limits()), ranks, budget), budget.limits());
}

Rules Rules::sample(std::uint64_t n, std::uint64_t seed, const Limits& limits) const {
  Budget budget(limits);
  return at(draw_positions(size(budget.limits()), n, seed, budget), budget.limits());
}

Rules Rules::evaluate(const Dataset& other, const Limits& limits) const {
  Budget budget(limits);
  if (other.n_items() < data().n_items()) {
    std::vector<std::uint64_t> labels;
    for (Item code = 0; code < data().n_items(); ++code) labels.push_back(data().label(code));
    return evaluate(Dataset(other.rows(), {other.weights().begin(), other.weights().end()}, labels,
                            budget.limits()),
                    budget.limits());
  }
  RuleBatch rules = to_batch(budget.limits());
  Charge charge(budget, 2 * rules.capacity_bytes());
  SetList wholes;
  Ticker ticker(budget);
  for (std::size_t i = 0; i < rules.size(); ++i, ticker.tick(32))
    append(wholes, items_of(rules[i]), budget);
  rules.counts = count_each(other, wholes, budget.limits());
  rules.antecedent_counts = count_each(other, rules.antecedents, budget.limits());
  rules.consequent_counts = count_each(other, rules.consequents, budget.limits());
  charge.set(0);
  const Patterns none = no_members(patterns().result().item_order(), {other, 1, 1}, budget);
  return Rules(none, {.max_consequent = options().max_consequent})
      .listed(std::move(rules), budget.limits());
}

}  // namespace zdd

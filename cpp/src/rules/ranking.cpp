#include "rules/ranking.hpp"

#include <numeric>

#include "query/rank.hpp"
#include "runtime/bisect.hpp"

namespace zdd::detail {
namespace {

/// The most confident of the rules that tie with the one at `at` and have its items. `is_sure` is
/// cleared if there could be more of those after the last rule.
std::size_t most_confident_twin(const RuleBatch& ranked, std::size_t at, Merit& merit,
                                Ticker& ticker, bool& is_sure) {
  const Rule rule = ranked[at];
  if (rule.count == 0) return at;  // it has no rows, so its twins are taken too
  const std::vector<Item> items = items_of(rule);
  const double own_merit = merit(rule);
  for (std::size_t i = at + 1; i < ranked.size(); ++i, ticker.tick(32)) {
    const Rule other = ranked[i];
    if (other.count != rule.count || merit(other) != own_merit ||
        other.antecedent.size() >= items.size())
      return at;
    if (other.antecedent_count < ranked.antecedent_counts[at] && items_of(other) == items) at = i;
  }
  is_sure &= ranked.antecedent_counts[at] == rule.count;
  return at;
}

}  // namespace

Boundary Boundary::of(const Bar& bar, Merit& merit, Count consequent_count) {
  const auto least_at = [&](std::size_t length) {
    return first_passing(1, consequent_count + 1, [&](Count count) {
      return bar.admits(merit.at_best(count, consequent_count), count, length);
    });
  };
  return bar == Bar{} ? Boundary{} : Boundary{least_at(0), least_at(SIZE_MAX), bar.length};
}

Best::Best(std::uint64_t k, Budget& budget) : k_(k), budget_(budget), rules_(budget) {
  if (k == 0) bar_ = {INFINITY, UINT64_MAX, 0};
}

void Best::add(const Rule& rule, double merit) {
  rules_.add(rule);
  make_room(merits_, 1, budget_);
  merits_.push_back(std::isnan(merit) ? -INFINITY : merit);
  if (rules_.size() / 2 >= k_) trim();
}

void Best::trim() {
  Ticker ticker(budget_);
  const Charge charge(budget_, 3 * rules_.size() * sizeof(double));
  std::vector<std::size_t> ranks(rules_.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::sort(ranks, [&](std::size_t i, std::size_t j) {
    ticker.tick(4);
    if (merits_[i] != merits_[j]) return merits_[i] > merits_[j];
    const Rule a = rules_[i], b = rules_[j];
    if (a.count != b.count) return a.count > b.count;
    return std::ranges::equal(a.antecedent, b.antecedent) ? precedes(a.consequent, b.consequent)
                                                          : precedes(a.antecedent, b.antecedent);
  });
  ranks.resize(std::min<std::uint64_t>(k_, ranks.size()));
  const RuleBatch all = rules_.take();
  const std::vector<double> merits = std::exchange(merits_, {});
  for (const std::size_t i : ranks)
    rules_.add(all[i]), merits_.push_back(merits[i]), ticker.tick(32);
  if (k_ > 0 && ranks.size() == k_)
    bar_ = {merits_.back(), rules_.counts.back(), rules_.antecedents[k_ - 1].size()};
}

Apart::Apart(const Dataset& data, const TopOptions& options, Budget& budget)
    : options_(options), budget_(budget) {
  if (options.max_overlap != 1) taken_.emplace(data, options.max_overlap, budget);
}

RuleBatch Apart::among(const std::function<RuleBatch(std::uint64_t)>& best, Merit& merit) {
  if (!taken_) return best(options_.k);
  Ticker ticker(budget_);
  return taken_->first_apart(
      options_.k, best,
      [](const RuleBatch& ranked, std::size_t at) { return items_of(ranked[at]); },
      [&](const RuleBatch& ranked, std::size_t at, bool& is_sure) {
        return most_confident_twin(ranked, at, merit, ticker, is_sure);
      },
      budget_);
}

}  // namespace zdd::detail

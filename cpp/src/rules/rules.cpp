#include "zdd/rules.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>
#include <unordered_map>

#include "diagram/filter.hpp"
#include "query/rank.hpp"
#include "rules/rule_source.hpp"

namespace zdd {

using namespace detail;

namespace {

/// Calls `visit(batch)` for all rules under one budget.
template <class Visit>
void scan(const Rules& rules, const RuleBatch* listing, Budget& budget, Visit visit) {
  if (listing) return visit(*listing);
  RuleSource source(rules.patterns(), rules.options(), budget);
  for (RuleBatch batch; (batch = source.next_batch()).size() > 0;) visit(batch);
}

RuleBatch select(const RuleBatch& rules, std::span<const std::size_t> indices, Budget& budget) {
  RuleBatch chosen;
  Ticker ticker(budget);
  for (const std::size_t i : indices) {
    append(chosen, rules[i], budget);
    ticker.tick(32);
  }
  return chosen;
}

std::vector<std::size_t> all_indices(const RuleBatch& rules) {
  std::vector<std::size_t> indices(rules.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::optional<std::vector<Item>> common(std::optional<std::vector<Item>> a,
                                        const std::optional<std::vector<Item>>& b,
                                        std::size_t n_items) {
  if (!a) return b;
  const std::vector<bool> in_b = membership(b, n_items);
  std::erase_if(*a, [&](Item item) { return item >= n_items || !in_b[item]; });
  return a;
}

void validate(const RuleOptions& options) {
  if (!(options.min_confidence >= 0 && options.min_confidence <= 1))
    throw std::invalid_argument("min_confidence must be from 0 to 1");
  if (!(options.min_lift >= 0)) throw std::invalid_argument("min_lift must be at least 0");
}

void refuse_lower(const char* name, double asked, double met) {
  if (asked == 0 || asked >= met) return;
  std::ostringstream message;
  message.precision(15);
  message << "these rules were made with " << name << '=' << met
          << ", and a filter cannot bring back those below it; make the rules again";
  throw std::invalid_argument(message.str());
}

/// Sorted sets, asked whether one of them lies within another set.
class SubsetIndex {
 public:
  void insert(std::span<const Item> set) {
    std::uint32_t node = 0;
    for (const Item item : set) {
      node = children_.try_emplace(pack(node, item), static_cast<std::uint32_t>(is_end_.size()))
                 .first->second;
      is_end_.resize(children_.size() + 1);
    }
    is_end_[node] = true;
  }

  bool has_subset_of(std::span<const Item> set, Ticker& ticker) const {
    for (std::vector<std::pair<std::uint32_t, std::size_t>> pending = {{0, 0}}; !pending.empty();) {
      const auto [node, from] = pending.back();
      pending.pop_back();
      if (is_end_[node]) return true;
      for (std::size_t i = from; i < set.size(); ++i, ticker.tick(4))
        if (const auto child = children_.find(pack(node, set[i])); child != children_.end())
          pending.emplace_back(child->second, i + 1);
    }
    return false;
  }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> children_;
  std::vector<bool> is_end_ = {false};
};

}  // namespace

std::size_t RuleBatch::capacity_bytes() const {
  return antecedents.capacity_bytes() + consequents.capacity_bytes() +
         3 * counts.capacity() * sizeof(Count);
}

Rules::Rules(Patterns patterns, RuleOptions options)
    : patterns_(std::move(patterns)), options_(std::move(options)) {
  validate(options_);
}

Rules Rules::listed(RuleBatch rules) const {
  Rules chosen = *this;
  chosen.listing_ = std::make_shared<const RuleBatch>(std::move(rules));
  return chosen;
}

std::uint64_t Rules::size(const Limits& limits) const {
  Budget budget(limits);
  std::uint64_t size = 0;
  scan(*this, listing_.get(), budget, [&](const RuleBatch& batch) { size += batch.size(); });
  return size;
}

RuleBatch Rules::to_batch(const Limits& limits) const {
  Budget budget(limits);
  Charge charge(budget);
  RuleBatch all;
  scan(*this, listing_.get(), budget, [&](const RuleBatch& batch) {
    charge.set(2 * all.capacity_bytes() + batch.capacity_bytes());
    for (std::size_t i = 0; i < batch.size(); ++i) append(all, batch[i], budget);
  });
  return all;
}

Rules Rules::filter(const RuleOptions& options, const Constraints& constraints, Count least_count,
                    const Limits& limits) const {
  const std::size_t n_items = patterns_.data().n_items();
  validate(options);
  refuse_lower("min_confidence", options.min_confidence, options_.min_confidence);
  refuse_lower("min_lift", options.min_lift, options_.min_lift);
  Budget budget(limits);
  const Rules both(patterns_.filter(constraints, least_count, budget.limits()),
                   {std::max(options_.min_confidence, options.min_confidence),
                    std::max(options_.min_lift, options.min_lift),
                    common(options_.antecedent, options.antecedent, n_items),
                    common(options_.consequent, options.consequent, n_items),
                    std::min(options_.max_consequent, options.max_consequent)});
  if (!listing_) return both;

  const std::vector<bool> fits_antecedent = membership(options.antecedent, n_items),
                          fits_consequent = membership(options.consequent, n_items);
  const Charge charge(budget, listing_->capacity_bytes());
  Ticker ticker(budget);
  RuleBatch kept = *listing_;
  keep_if(kept, budget, [&](const Rule& rule) {
    ticker.tick(64);
    std::vector<Item> member(rule.antecedent.begin(), rule.antecedent.end());
    member.insert(member.end(), rule.consequent.begin(), rule.consequent.end());
    return quotient(rule.count, rule.antecedent_count) >= options.min_confidence &&
           lift_of(rule, patterns_.data().total_weight()) >= options.min_lift &&
           rule.consequent.size() <= options.max_consequent &&
           std::ranges::all_of(rule.antecedent, [&](Item item) { return fits_antecedent[item]; }) &&
           std::ranges::all_of(rule.consequent, [&](Item item) { return fits_consequent[item]; }) &&
           both.patterns_.contains(member);
  });
  return both.listed(std::move(kept));
}

Rules Rules::top(std::uint64_t k, Measure by, const Limits& asked) const {
  const Limits limits = one_budget(asked);
  Budget budget(limits);
  Ticker ticker(budget);
  Charge charge(budget);
  const auto scores_of = [&](const RuleBatch& rules) {
    return merits(rules, by, patterns_.data().total_weight(), budget);
  };
  RuleBatch best;
  double to_reach = -INFINITY;
  const auto trim = [&] {
    const std::vector<double> scores = scores_of(best);
    std::vector<std::size_t> ranks = all_indices(best);
    const auto kept = static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(k, ranks.size()));
    std::partial_sort(ranks.begin(), ranks.begin() + kept, ranks.end(),
                      [&](std::size_t i, std::size_t j) {
                        ticker.tick(4);
                        const Rule a = best[i], b = best[j];
                        if (scores[i] != scores[j] || a.count != b.count)
                          return std::pair(scores[i], a.count) > std::pair(scores[j], b.count);
                        return std::ranges::equal(a.antecedent, b.antecedent)
                                   ? precedes(a.consequent, b.consequent)
                                   : precedes(a.antecedent, b.antecedent);
                      });
    if (ranks.size() >= k && k > 0) to_reach = scores[ranks[k - 1]];
    best = select(best, std::span(ranks).first(static_cast<std::size_t>(kept)), budget);
  };
  if (k > 0)
    scan(*this, listing_.get(), budget, [&](const RuleBatch& batch) {
      const std::vector<double> scores = scores_of(batch);
      charge.set(3 * best.capacity_bytes() + batch.capacity_bytes());
      for (std::size_t i = 0; i < batch.size(); ++i)
        if (scores[i] >= to_reach) append(best, batch[i], budget);
      if (best.size() / 2 > k) trim();
    });
  trim();
  return listed(std::move(best));
}

Rules Rules::non_redundant(const Limits& asked) const {
  const Limits limits = one_budget(asked);
  const RuleBatch all = to_batch(limits);
  Budget budget(limits);
  const Charge charge(budget, 3 * all.capacity_bytes());
  Ticker ticker(budget);
  // In this order, whatever makes a rule redundant comes before it.
  const std::vector<double> confidences =
      measure(all, Measure::confidence, patterns_.data().total_weight(), limits);
  std::vector<std::size_t> order = all_indices(all), kept;
  std::ranges::sort(order, [&](std::size_t i, std::size_t j) {
    ticker.tick(4);
    if (!std::ranges::equal(all.consequents[i], all.consequents[j]))
      return precedes(all.consequents[i], all.consequents[j]);
    return std::pair(-confidences[i], all.antecedents[i].size()) <
           std::pair(-confidences[j], all.antecedents[j].size());
  });
  SubsetIndex stronger;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Rule rule = all[order[at]];
    if (at > 0 && !std::ranges::equal(rule.consequent, all.consequents[order[at - 1]]))
      stronger = SubsetIndex();
    if (stronger.has_subset_of(rule.antecedent, ticker)) continue;
    stronger.insert(rule.antecedent);
    kept.push_back(order[at]);
  }
  std::ranges::sort(kept, [&](std::size_t i, std::size_t j) { return ticker.tick(), i < j; });
  return listed(select(all, kept, budget));
}

std::vector<Recommendation> Rules::recommend(std::span<const Item> basket, std::size_t k,
                                             const Limits& asked) const {
  const Limits limits = one_budget(asked);
  const Dataset& data = patterns_.data();
  const std::vector<Item> held(basket.begin(), basket.end());
  const std::vector<bool> in_basket = membership(held, data.n_items());
  Rules near = *this;
  Budget budget(limits);
  if (!listing_) {
    const Diagram& all = *patterns_.family(limits).diagram();
    std::vector<bool> allowed(all.order->height() + 1);
    for (const Item item : basket) allowed[all.order->level(item)] = true;
    const auto others = static_cast<std::uint32_t>(
        std::min<std::size_t>(options_.max_consequent, all.order->height()));
    const Family members(derive(all.order, budget, [&](Forest& forest) {
      return nearly_within(forest, all, allowed, others);
    }));
    near.patterns_ = Patterns(by_items(members, patterns_.result().origin));
    near.options_.antecedent = common(held, options_.antecedent, data.n_items());
  }
  std::map<Item, std::pair<double, double>> best;
  scan(near, listing_.get(), budget, [&](const RuleBatch& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Rule rule = batch[i];
      if (!std::ranges::all_of(rule.antecedent, [&](Item item) { return in_basket[item]; }))
        continue;
      const std::pair score(quotient(rule.count, rule.antecedent_count),
                            lift_of(rule, data.total_weight()));
      for (const Item item : rule.consequent)
        if (!in_basket[item]) best[item] = std::max(best[item], score);
    }
  });
  std::vector<Recommendation> ranked;
  for (const auto& [item, score] : best) ranked.push_back({item, score.first, score.second});
  std::ranges::stable_sort(ranked, std::greater{},
                           [](const Recommendation& r) { return std::pair(r.confidence, r.lift); });
  ranked.resize(std::min(k, ranked.size()));
  return ranked;
}

}  // namespace zdd

#include <algorithm>

#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/paths.hpp"
#include "rules/rule_source.hpp"

namespace zdd {
namespace detail {
namespace {

// Passes start small, so that the first rules come at once. Each narrows the rows from the root
// again, so later ones are large.
constexpr std::size_t kFirstPass = kStress ? 16 : 1 << 18, kLargestPass = 1 << 21;

/// Where both sides are constrained, no other item can be in a rule.
Patterns splittable(const Patterns& patterns, const RuleOptions& options, Budget& budget) {
  Patterns members = patterns;
  if (options.antecedent && options.consequent) {
    std::vector<Item> items = *options.antecedent;
    items.insert(items.end(), options.consequent->begin(), options.consequent->end());
    members = patterns.filter({.within = items}, 0, budget.limits());
  }
  return Patterns(members.result().over_items(budget).shared_from_this());
}

}  // namespace

std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items) {
  return allowed_items({.within = items}, n_items);
}

RuleSource::RuleSource(const Patterns& patterns, const RuleOptions& options, Budget& budget)
    : patterns_(splittable(patterns, options, budget)),
      options_(options),
      budget_(budget),
      lister_(patterns_.result().lister(budget)),
      n_members_(family_size(diagram(), budget).to_uint64().value_or(UINT64_MAX)),
      known_(diagram().items(), patterns.data().n_items(), n_members_, budget),
      fits_antecedent_(membership(options.antecedent, patterns.data().n_items())),
      fits_consequent_(membership(options.consequent, patterns.data().n_items())),
      items_at_once_(kFirstPass),
      charge_(budget),
      ticker_(budget) {}

RuleBatch RuleSource::next_batch() {
  while (!is_finished()) {
    RuleBatch rules = pending_.empty() ? split_members() : extend_pending();
    judge(rules);
    // Passes go by length of consequent, so with several lengths their size shows in the order.
    if (options_.max_consequent == 1 && budget_.can_spare(64 * items_at_once_))
      items_at_once_ = std::min(2 * items_at_once_, kLargestPass);
    if (rules.size() > 0) return rules;
  }
  return {};
}

RuleBatch RuleSource::split_members() {
  RuleBatch tried;
  if (const std::size_t likely = std::min<std::uint64_t>(n_members_, kFirstPass / 16);
      budget_.can_spare(128 * likely)) {
    for (auto* column : {&tried.antecedents.offsets, &tried.consequents.offsets, &tried.counts,
                         &tried.antecedent_counts})
      column->reserve(likely);
    tried.antecedents.items.reserve(3 * likely);
    tried.consequents.items.reserve(likely);
  }
  for (std::size_t work = 0; work < items_at_once_;) {
    const auto pattern = lister_->next();
    if ((is_listed_ = !pattern)) break;
    const std::span<const Item> items = pattern->items;
    const KnownCounts::Key key = known_.key_of(items);
    known_.prepare_to_add(key);
    work += items.size() * items.size();
    extend(items, key, {}, pattern->count, tried);
    known_.add(key, pattern->count);
  }
  return tried;
}

RuleBatch RuleSource::extend_pending() {
  RuleBatch tried;
  auto& [splits, done] = pending_.back();
  for (std::size_t work = 0; work < items_at_once_ && done < splits.size(); ++done) {
    const Rule split = splits[done];
    extend(split.antecedent, known_.key_of(split.antecedent), split.consequent, split.count, tried);
    const std::size_t length = split.antecedent.size() + split.consequent.size();
    work += length * length;
  }
  if (done == splits.size()) pending_.pop_back();
  return tried;
}

void RuleSource::extend(std::span<const Item> antecedent, KnownCounts::Key key,
                        std::span<const Item> consequent, Count count, RuleBatch& tried) {
  if (antecedent.size() < 2 || consequent.size() >= options_.max_consequent) return;
  // Most splits fail by far. The exact quotient judges the others later.
  const double far_too_many = (1 + 1e-9) * static_cast<double>(count) / options_.min_confidence;
  const auto most = far_too_many < 0x1p63 ? static_cast<Count>(far_too_many) : UINT64_MAX;
  // Consequents grow in item order, so an item that is passed over stays in the antecedent.
  for (std::size_t i = 0; i < antecedent.size(); ++i) {
    const Item item = antecedent[i];
    if (!consequent.empty() && item < consequent.back()) continue;
    const Count rest = known_.find(known_.without(key, i));
    if (rest <= most && fits_consequent_[item]) {
      if (ticker_.tick(4 + antecedent.size())) charge_for(tried);
      for (const Item other : antecedent)
        if (other != item) tried.antecedents.items.push_back(other);
      for (const Item earlier : consequent) tried.consequents.items.push_back(earlier);
      tried.consequents.items.push_back(item);
      for (SetList* side : {&tried.antecedents, &tried.consequents})
        side->offsets.push_back(side->items.size());
      tried.counts.push_back(count);
      tried.antecedent_counts.push_back(rest);
    }
    if (options_.antecedent && !fits_antecedent_[item]) break;
  }
}

void RuleSource::charge_for(const RuleBatch& tried) {
  std::size_t bytes = 2 * tried.capacity_bytes();  // judging it takes a copy
  for (const Pending& pending : pending_) bytes += pending.splits.capacity_bytes();
  charge_.set(bytes);
}

void RuleSource::count_unknown(const SetList& sets, std::vector<Count>& counts) {
  SetList unknown;
  std::vector<Count*> places;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (counts[i] == 0)
      counts[i] = sets[i].size() == 1 ? patterns_.data().item_counts()[sets[i][0]]
                                      : known_.find(known_.key_of(sets[i]));
    if (counts[i] != 0) continue;
    unknown.push_back(sets[i]);
    places.push_back(&counts[i]);
  }
  if (places.empty()) return;
  if (!rows_)
    rows_.emplace(patterns_.data(), diagram(), patterns_.result().origin.least_count, budget_);
  struct Counter {
    RowStack& rows;
    std::span<Count* const> places;

    void visit(SortedPaths& paths, SortedPaths::Group group) {
      paths.for_each_branch(group, [&](Level level, SortedPaths::Group branch) {
        if (level == 0) {
          for (const SortedPaths::Member& member : branch) *places[member.set] = rows.count();
          return;
        }
        rows.enter(level);
        visit(paths, branch);
        rows.leave();
      });
    }
  };
  SortedPaths paths(unknown, *diagram().order, budget_);
  Team(budget_, recursion_bytes(paths.longest())).run([&] {
    Counter{*rows_, places}.visit(paths, paths.all());
  });
}

void RuleSource::judge(RuleBatch& tried) {
  charge_for(tried);
  tried.consequent_counts.resize(tried.size());
  count_unknown(tried.antecedents, tried.antecedent_counts);
  keep_if(tried, budget_,
          [&](const Rule& split) { return is_confident(split.count, split.antecedent_count); });
  if (tried.size() > 0 && tried.consequents[0].size() < options_.max_consequent)
    pending_.push_back({tried});
  count_unknown(tried.consequents, tried.consequent_counts);
  const auto fits = [&](Item item) { return fits_antecedent_[item]; };
  keep_if(tried, budget_, [&](const Rule& rule) {
    return (options_.min_lift == 0 ||
            lift_of(rule, patterns_.data().total_weight()) >= options_.min_lift) &&
           (!options_.antecedent || std::ranges::all_of(rule.antecedent, fits));
  });
}

}  // namespace detail

struct RuleCursor::State {
  detail::Budget budget;
  std::shared_ptr<const RuleBatch> listing;
  std::optional<detail::RuleSource> source = {};
  bool has_failed = false;
};

RuleCursor::RuleCursor(const Rules& rules, const Limits& limits)
    : state_(new State{detail::Budget(limits), rules.listing_}) {
  if (!rules.listing_) state_->source.emplace(rules.patterns_, rules.options_, state_->budget);
}

RuleCursor::~RuleCursor() = default;

RuleBatch RuleCursor::next_batch() {
  if (std::exchange(state_->has_failed, true))
    throw Error("this listing of rules was interrupted; start another");
  state_->budget.restart();
  const auto listing = std::exchange(state_->listing, nullptr);
  RuleBatch rules = listing          ? *listing
                    : state_->source ? state_->source->next_batch()
                                     : RuleBatch{};
  // The caller's copies of the rules can then have this memory.
  if (state_->source && state_->source->is_finished()) state_->source.reset();
  state_->has_failed = false;
  return rules;
}

}  // namespace zdd

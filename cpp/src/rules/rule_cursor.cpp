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
Patterns splittable(const Patterns& patterns, const RuleOptions& options, const Limits& limits) {
  if (!options.antecedent || !options.consequent) return over_items(patterns, limits);
  std::vector<Item> items = *options.antecedent;
  items.insert(items.end(), options.consequent->begin(), options.consequent->end());
  return over_items(patterns.filter({.within = items}, 0, limits), limits);
}

}  // namespace

std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items) {
  return allowed_items({.within = items}, n_items);
}

RuleSource::RuleSource(const Patterns& patterns, const RuleOptions& options, Budget& budget)
    : patterns_(splittable(patterns, options, budget.limits())),
      options_(options),
      budget_(budget),
      lister_(patterns_, budget),
      known_(diagram().items(), patterns.data().n_items(),
             family_size(diagram(), budget).to_uint64().value_or(UINT64_MAX), budget),
      fits_antecedent_(membership(options.antecedent, patterns.data().n_items())),
      fits_consequent_(membership(options.consequent, patterns.data().n_items())),
      items_at_once_(kFirstPass),
      charge_(budget),
      ticker_(budget) {}

RuleBatch RuleSource::next_batch() {
  while (!pending_.empty() || !is_listed_) {
    RuleBatch rules = judge(pending_.empty() ? split_members() : extend_pending());
    // Passes go by length of consequent, so with several lengths their size shows in the order.
    if (options_.max_consequent == 1 && budget_.can_spare(64 * items_at_once_))
      items_at_once_ = std::min(2 * items_at_once_, kLargestPass);
    if (rules.size() > 0) return rules;
  }
  return {};
}

RuleSource::Splits RuleSource::split_members() {
  members_ = {};
  Splits tried;
  for (std::size_t work = 0; work < items_at_once_;) {
    const auto pattern = lister_.next();
    if ((is_listed_ = !pattern)) break;
    const std::span<const Item> items = pattern->items;
    const KnownCounts::Key key = known_.key_of(items);
    known_.add(key, pattern->count);
    const auto fits = [&](Item item) { return fits_antecedent_[item] || fits_consequent_[item]; };
    if (!std::ranges::all_of(items, fits)) continue;
    work += items.size() * items.size();
    if (extend(*pattern, static_cast<std::uint32_t>(members_.size()), {}, key, tried))
      members_.push_back(items, pattern->count);
  }
  charge_.set(members_.capacity_bytes());
  return tried;
}

RuleSource::Splits RuleSource::extend_pending() {
  Splits tried, &confident = pending_.back();
  for (std::size_t work = 0; work < items_at_once_ && confident.done < confident.members.size();
       ++confident.done) {
    const std::uint32_t member = confident.members[confident.done];
    const std::span<const Item> items = members_.sets[member],
                                consequent = confident.consequents[confident.done];
    KnownCounts::Key antecedent = known_.key_of(items);
    for (std::size_t i = items.size(), left = consequent.size(); left > 0;)
      if (items[--i] == consequent[left - 1]) antecedent = known_.without(antecedent, i), --left;
    extend({items, members_.counts[member]}, member, consequent, antecedent, tried);
    work += items.size() * items.size();
  }
  if (confident.done == confident.members.size()) pending_.pop_back();
  return tried;
}

bool RuleSource::extend(Pattern whole, std::uint32_t member, std::span<const Item> consequent,
                        KnownCounts::Key antecedent, Splits& tried) {
  const std::size_t before = tried.members.size();
  ticker_.tick(whole.items.size());
  if (consequent.size() + 1 >= whole.items.size() || consequent.size() >= options_.max_consequent)
    return false;
  // Consequents grow in item order, so an item that is passed over stays in the antecedent.
  for (std::size_t i = 0; i < whole.items.size(); ++i) {
    const Item item = whole.items[i];
    if (!consequent.empty() && item <= consequent.back()) continue;
    const Count count = known_.find(known_.without(antecedent, i - consequent.size()));
    if (fits_consequent_[item] && (count == 0 || is_confident(whole.count, count))) {
      tried.members.push_back(member);
      tried.antecedent_counts.push_back(count);
      for (const Item earlier : consequent) tried.consequents.items.push_back(earlier);
      tried.consequents.items.push_back(item);
      tried.consequents.offsets.push_back(tried.consequents.items.size());
    }
    if (!fits_antecedent_[item]) break;
  }
  return tried.members.size() > before;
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
  if (!rows_) rows_.emplace(patterns_.data(), diagram(), patterns_.result().least_count, budget_);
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

RuleBatch RuleSource::judge(const Splits& tried) {
  std::size_t items = 0;
  for (const std::uint32_t member : tried.members) items += members_.sets[member].size();
  const Charge charge(budget_, 3 * (items * sizeof(Item) + tried.consequents.capacity_bytes()));
  SetList antecedents;
  antecedents.items.reserve(items);
  for (std::size_t i = 0; i < tried.members.size(); ++i) {
    std::ranges::set_difference(members_.sets[tried.members[i]], tried.consequents[i],
                                std::back_inserter(antecedents.items));
    antecedents.offsets.push_back(antecedents.items.size());
    ticker_.tick(members_.sets[tried.members[i]].size());
  }

  std::vector<Count> antecedent_counts = tried.antecedent_counts;
  count_unknown(antecedents, antecedent_counts);

  Splits confident;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < tried.members.size(); ++i) {
    if (!is_confident(members_.counts[tried.members[i]], antecedent_counts[i])) continue;
    indices.push_back(i);
    confident.members.push_back(tried.members[i]);
    confident.consequents.push_back(tried.consequents[i]);
  }
  std::vector<Count> consequent_counts(indices.size());
  count_unknown(confident.consequents, consequent_counts);

  RuleBatch rules;
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const std::size_t i = indices[at];
    const Rule rule = {antecedents[i], tried.consequents[i], members_.counts[tried.members[i]],
                       antecedent_counts[i], consequent_counts[at]};
    if (options_.min_lift > 0 && lift_of(rule, patterns_.data().total_weight()) < options_.min_lift)
      continue;
    if (options_.antecedent &&
        !std::ranges::all_of(rule.antecedent, [&](Item item) { return fits_antecedent_[item]; }))
      continue;
    rules.push_back(rule);
  }
  if (!indices.empty() && confident.consequents[0].size() < options_.max_consequent)
    pending_.push_back(std::move(confident));
  return rules;
}

}  // namespace detail

struct RuleCursor::State {
  detail::Budget budget;
  std::shared_ptr<const RuleBatch> listing;
  std::optional<detail::RuleSource> source = {};
  bool has_failed = false;
};

RuleCursor::RuleCursor(const Rules& rules, const Limits& limits)
    : state_(new State{detail::Budget(detail::with_own_timeout(limits)), rules.listing_}) {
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
  state_->has_failed = false;
  return rules;
}

}  // namespace zdd

#include "rules/rule_set.hpp"

namespace zdd {

using namespace detail;

struct RuleCursor::State {
  // Batches start small, so that the first rules come at once.
  static constexpr std::size_t kFirstItems = kStress ? 4 : 1 << 12,
                               kMostItems = kStress ? 16 : 1 << 19;

  Budget budget;
  Rules rules;
  std::optional<Walk> walk = {};
  std::optional<SideCounts> sides = {};
  std::size_t listed = 0, items_at_once = kFirstItems;
  bool has_failed = false;

  std::optional<Rule> next() {
    const RuleSet& set = rules.set();
    if (set.listing)
      return listed < set.listing->size() ? std::optional((*set.listing)[listed++]) : std::nullopt;
    if (!sides) walk.emplace(*set.paths(budget).diagram()), sides.emplace(set, budget);
    return walk->next(*sides) ? std::optional(sides->rule()) : std::nullopt;
  }
};

RuleCursor::RuleCursor(const Rules& rules, const Limits& limits)
    : state_(new State{Budget(limits), rules}) {}

RuleCursor::~RuleCursor() = default;

RuleBatch RuleCursor::next_batch() {
  State& state = *state_;
  if (std::exchange(state.has_failed, true))
    throw Error("this listing of rules was interrupted; start another");
  state.budget.restart();
  RuleList batch(state.budget);
  Ticker ticker(state.budget);
  while (batch.antecedents.items.size() + batch.consequents.items.size() < state.items_at_once) {
    const std::optional<Rule> rule = state.next();
    if (!rule) break;
    batch.add(*rule);
    ticker.tick(16 + rule->antecedent.size());
  }
  if (state.budget.can_spare(256 * state.items_at_once))
    state.items_at_once = std::min(16 * state.items_at_once, State::kMostItems);
  state.has_failed = false;
  return batch.take();
}

}  // namespace zdd

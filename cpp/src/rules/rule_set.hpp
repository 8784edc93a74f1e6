// What a Rules holds.
#pragma once

#include <atomic>
#include <mutex>

#include "diagram/walk.hpp"
#include "rules/count_table.hpp"
#include "rules/marks.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {

/// A value that is made when it is first needed. No lock is held meanwhile, so that each caller
/// keeps to its own limits; if two make it at once, the first to finish counts.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (const T* known = peek()) return *known;
    std::shared_ptr<const T> made(new T(make()));
    const std::lock_guard lock(mutex_);
    if (!value_) value_ = std::move(made);
    return *value_;
  }
  /// Takes `other`'s value, if it has one.
  void share(const Lazy& other) {
    const std::lock_guard lock(other.mutex_);
    value_ = other.value_;
  }
  const T* peek() const {
    const std::lock_guard lock(mutex_);
    return value_.get();
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> value_;
};

class RecommendationIndex;

/// The splits of `members` that meet `options` and are among `only`, if that is set. Rules that
/// have an order or counts of their own are a `listing` instead, and `members` gives only their
/// data.
class RuleSet {
 public:
  RuleSet(Patterns members, RuleOptions options, std::optional<Family> only = {});
  RuleSet(const Patterns& like, RuleOptions options, RuleBatch listing, Budget& budget);

  const Patterns members;
  const RuleOptions options;
  const std::optional<Family> only = {};
  const Holding holding = {};
  const std::optional<RuleBatch> listing = {};

  Lazy<std::shared_ptr<const RecommendationIndex>> index;
  mutable std::atomic<std::uint64_t> baskets_served = 0;

  const Dataset& data() const { return members.data(); }
  const Order& item_order() const { return *members.result().item_order(); }
  /// A path for each rule.
  const Family& paths(Budget& budget) const;
  /// For both sides of each rule, and the two together. Not for a listing.
  const CountTable& counts(Budget& budget) const;
  /// The rules of some of its paths.
  std::shared_ptr<const RuleSet> part(const Family& some) const;
  /// Whether each subset of a member is one too, if it has two items or more.
  bool is_hereditary(Budget& budget) const { return near(budget).is_hereditary; }
  /// The members that can be split, those less one item, and their single items.
  const Family& near_sets(Budget& budget) const { return near(budget).sides; }

 private:
  struct Near {
    Family sides;
    bool is_hereditary;
  };
  const Near& near(Budget& budget) const;
  bool has_near_sides_only(Budget& budget) const {
    return options.max_consequent == 1 || is_hereditary(budget);
  }
  CountTable counts_of_sides(const Diagram& rules, Budget& budget) const;
  NodeId split_members(Forest& forest) const;

  Lazy<Near> near_;
  Lazy<Family> paths_;
  Lazy<CountTable> counts_;
};

/// Follows a Walk over rules through their counts.
class SideCounts {
 public:
  SideCounts(const RuleSet& rules, Budget& budget)
      : table_(rules.counts(budget)), order_(rules.item_order()) {
    const Side empty = {table_, table_.root()};
    steps_.push_back({empty, empty, table_.root(), false});
  }

  bool enter(Level level) {
    Step& last = steps_.back();
    const Level plain = plain_level(level);
    const Side whole = {table_, last.whole.with(plain)};
    sides_[is_marked(level)].push(order_.item(plain));
    steps_.push_back(is_marked(level) ? Step{whole, Side{table_, last.antecedent.set()},
                                             table_.with(last.consequent, plain), true}
                                      : Step{whole,
                                             last.whole.set() == last.antecedent.set()
                                                 ? whole
                                                 : Side{table_, last.antecedent.with(plain)},
                                             last.consequent, false});
    return true;
  }
  void leave() { sides_[steps_.back().is_marked].pop(), steps_.pop_back(); }

  CountTable::Set whole() const { return steps_.back().whole.set(); }
  std::size_t antecedent_length() const { return sides_[0].size(); }
  /// The counts of the walk's rule, without its items.
  Rule counts() const {
    const Step& last = steps_.back();
    return {{}, {}, whole()->count, last.antecedent.set()->count, last.consequent->count};
  }
  /// Its items are valid until the next step.
  Rule rule() {
    Rule rule = counts();
    rule.antecedent = sides_[0].sorted();
    rule.consequent = sides_[1].size() == 1 ? sides_[1].items() : sides_[1].sorted();
    return rule;
  }

 protected:
  const CountTable& table_;

 private:
  using Side = CountTable::Extensions;  // a walk takes siblings by ascending level
  struct Step {
    Side whole, antecedent;
    CountTable::Set consequent;
    bool is_marked;
  };

  const Order& order_;
  std::vector<Step> steps_;
  SortedStack sides_[2];  // the antecedent and the consequent
};

/// Calls `visit(rule)` for each one, in their order.
template <class Visit>
void for_each_rule(const RuleSet& rules, Budget& budget, Visit visit) {
  Ticker ticker(budget);
  const auto take = [&](const Rule& rule) {
    ticker.tick(16 + rule.antecedent.size()), visit(rule);
  };
  if (rules.listing) {
    for (std::size_t i = 0; i < rules.listing->size(); ++i) take((*rules.listing)[i]);
    return;
  }
  Walk walk(*rules.paths(budget).diagram());
  for (SideCounts sides(rules, budget); walk.next(sides);) take(sides.rule());
}

/// Listed rules whose memory is charged as they grow.
class RuleList : public RuleBatch {
 public:
  explicit RuleList(Budget& budget) : budget_(budget), charge_(budget) {}

  void add(const Rule& rule) {
    const auto lacks_room = [](const SetList& sets, std::span<const Item> set) {
      return sets.items.size() + set.size() > sets.items.capacity();
    };
    if (size() == counts.capacity() || lacks_room(antecedents, rule.antecedent) ||
        lacks_room(consequents, rule.consequent)) [[unlikely]]
      grow_for(rule);
    antecedents.push_back(rule.antecedent), consequents.push_back(rule.consequent);
    counts.push_back(rule.count);
    antecedent_counts.push_back(rule.antecedent_count);
    consequent_counts.push_back(rule.consequent_count);
  }
  /// For this many rules with so many items in all, so that the columns are made once.
  void expect(std::size_t rules, std::size_t items) {
    charge_.set(std::min(rules, SIZE_MAX / 128) * 40 +
                std::min(items, SIZE_MAX / 128) * sizeof(Item));
    make_room_for(rules, items - rules, rules);
  }
  /// Leaves it empty.
  RuleBatch take() { return charge_.set(0), std::exchange<RuleBatch>(*this, {}); }

 private:
  [[gnu::noinline]] void grow_for(const Rule& rule) {
    // A long list's time goes to touching new memory, so where it can it grows fourfold.
    const std::size_t times = budget_.can_spare(8 * capacity_bytes()) ? 3 : 1;
    const auto more = [&](const auto& values, std::size_t needed) {
      return values.size() + needed > values.capacity() ? std::max(needed, times * values.size())
                                                        : 0;
    };
    const std::size_t rules = more(counts, 1),
                      on_left = more(antecedents.items, rule.antecedent.size()),
                      on_right = more(consequents.items, rule.consequent.size());
    charge_.set(capacity_bytes() + 40 * rules + sizeof(Item) * (on_left + on_right));
    make_room_for(rules, on_left, on_right);
  }
  void make_room_for(std::size_t rules, std::size_t on_left, std::size_t on_right) {
    make_room(antecedents.items, on_left, budget_), make_room(consequents.items, on_right, budget_);
    for (auto* column : {&counts, &antecedent_counts, &consequent_counts})
      make_room(*column, rules, budget_);
    for (SetList* side : {&antecedents, &consequents})
      make_room(side->offsets, counts.capacity() - size(), budget_);
  }

  Budget& budget_;
  Charge charge_;
};

/// The rules at `positions`, in that order.
RuleBatch select(const RuleBatch& rules, const auto& positions, Budget& budget) {
  RuleList chosen(budget);
  Ticker ticker(budget);
  std::size_t items = 0;
  for (const std::size_t i : positions)
    items += rules.antecedents[i].size() + rules.consequents[i].size(), ticker.tick(4);
  chosen.expect(std::ranges::size(positions), items);
  for (const std::size_t i : positions) chosen.add(rules[i]), ticker.tick(32);
  return chosen.take();
}

/// No sets: what gives listed rules their data.
Patterns no_members(const SharedOrder& order, const Origin& origin, Budget& budget);

/// Of both sides, in ascending order.
inline std::vector<Item> items_of(const Rule& rule) {
  std::vector<Item> items(rule.antecedent.size() + rule.consequent.size());
  std::ranges::merge(rule.antecedent, rule.consequent, items.begin());
  return items;
}

void validate(const RuleOptions& options);

inline bool has_thresholds(const RuleOptions& options) {
  return options.min_confidence > 0 || options.min_lift > 0;
}

/// Whether a rule's counts meet the two thresholds.
inline bool is_strong(const Rule& rule, const RuleOptions& options, Count total) {
  return (options.min_confidence == 0 ||
          quotient(rule.count, rule.antecedent_count) >= options.min_confidence) &&
         (options.min_lift == 0 || quotient(rule.count, total, rule.antecedent_count,
                                            rule.consequent_count) >= options.min_lift);
}

}  // namespace zdd::detail

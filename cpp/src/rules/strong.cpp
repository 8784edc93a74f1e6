#include "rules/strong.hpp"

#include "rules/rule_set.hpp"

namespace zdd::detail {
namespace {

using Set = CountTable::Set;

/// The source is a diagram of rules if it `has_marks`, and else of plain sets.
template <bool has_marks>
class Strong {
 public:
  Strong(Forest& forest, const Diagram& source, const CountTable& table, const RuleOptions& options,
         const Origin& origin)
      : forest_(forest),
        source_(source),
        table_(table),
        options_(options),
        least_(origin.least_count),
        total_(origin.data.total_weight()),
        copies_(forest.budget(), source.size(), kEmpty),
        steps_below_(forest.budget(), source.size(), 0),
        chain_(forest.budget()),
        cache_(forest.budget(), 1 << 13),
        ticker_(forest.budget()) {
    for (NodeId f = kUnit + 1; f < source.size(); ++f, ticker_.tick())
      steps_below_[f] = static_cast<std::uint8_t>(
          std::min(kFewestSteps, 1 + steps_below_[source[f].hi] + steps_below_[source[f].lo]));
  }

  NodeId among_all() {
    const Set empty = table_.root();
    return in_forest(holds(source_.root, empty, empty, empty, false), source_.root);
  }

  /// `consequents` has what `consequent_with` gives for each level, or null if no rule marks it.
  NodeId rules(NodeId f, Set prefix, const std::vector<Set>& consequents) {
    if (f <= kUnit) return kEmpty;
    return cached(f, prefix, prefix, nullptr, [&] {
      CountTable::Extensions extensions(table_, prefix);
      const auto rest = [&](NodeId g) { return rules(g, prefix, consequents); };
      return up_chain(f, rest, [&](Node n, NodeId lo) {
        const Set whole = extensions.with(n.level), consequent = consequents[n.level];
        if (n.hi > kUnit)
          lo = forest_.make(2 * n.level - 1,
                            whole == prefix && n.hi == n.lo ? lo : rules(n.hi, whole, consequents),
                            lo);
        if (!consequent) return lo;
        return forest_.make(2 * n.level,
                            in_forest(holds(n.hi, whole, prefix, consequent, true), n.hi), lo);
      });
    });
  }

  /// Only lift needs the consequent, and without it more paths meet.
  Set consequent_with(Set consequent, Level level) const {
    return options_.min_lift > 0 ? table_.with(consequent, level) : consequent;
  }
  bool may_pass(Set consequent) const { return passes(1, 1, consequent); }

 private:
  /// As a result: every path of the source's node. Most are never needed as nodes of the forest.
  static constexpr NodeId kAll = UINT32_MAX;
  /// A shorter walk is quicker than a look-up.
  static constexpr int kFewestSteps = kStress ? 2 : 16;

  bool passes(Count count, Count antecedent_count, Set consequent) const {
    return is_strong({{}, {}, count, antecedent_count, consequent->count}, options_, total_);
  }

  /// More items in the antecedent leave no more rows that lack the consequent. So if those would be
  /// few enough at the least count, every extension passes.
  bool all_pass(Set whole, Set antecedent, Set consequent) const {
    return passes(least_, least_ + (antecedent->count - whole->count), consequent);
  }

  [[gnu::always_inline]] NodeId holds(NodeId f, Set whole, Set antecedent, Set consequent,
                                      bool has_all_marks) {
    if (f == kEmpty) return kAll;
    if (f == kUnit) return passes(whole->count, antecedent->count, consequent) ? kAll : kEmpty;
    if (has_all_marks && all_pass(whole, antecedent, consequent)) return kAll;
    return holds_on_chain(f, whole, antecedent, consequent, has_all_marks);
  }

  NodeId holds_on_chain(NodeId f, Set whole, Set antecedent, Set consequent, bool has_all_marks) {
    return cached(f, whole, antecedent, consequent, [&] {
      CountTable::Extensions wholes(table_, whole), antecedents(table_, antecedent);
      const auto rest = [&](NodeId g) {
        return holds(g, whole, antecedent, consequent, has_all_marks);
      };
      return up_chain(f, rest, [&](Node n, NodeId lo) {
        const Level level = has_marks ? plain_level(n.level) : n.level;
        const Set its_whole = wholes.with(level);
        NodeId hi = lo;
        if (has_marks && is_marked(n.level)) {
          hi = holds(n.hi, its_whole, antecedent, consequent_with(consequent, level),
                     has_all_marks || options_.max_consequent == 1);
        } else if (const Set its = antecedents.with(level); its != antecedent || n.hi != n.lo) {
          hi = holds(n.hi, its_whole, its, consequent, has_all_marks);
        }
        if (hi == kAll && lo == kAll) return kAll;
        return forest_.make(rule_level(n), in_forest(hi, n.hi), in_forest(lo, n.lo));
      });
    });
  }

  /// result(node) = step(node, result of its 0-child), from the bottom of a chain up. Chains are
  /// cut at some levels, so that `rest` finds the tails that they share in the cache.
  template <class Rest, class Step>
  [[gnu::always_inline]] NodeId up_chain(NodeId f, Rest rest, Step step) {
    constexpr Level kLevelsPerCut = kStress ? 3 : 61;
    const std::size_t first = n_chained_;
    std::size_t end = first;
    do {
      chain_.ensure(end + 1);
      f = (chain_[end++] = source_[f]).lo;
    } while (f > kUnit && (end - first < 4 || source_[f].level % kLevelsPerCut));
    ticker_.tick(8 * (end - first));
    n_chained_ = end;
    NodeId result = rest(f);
    while (end > first) result = step(chain_[--end], result);
    n_chained_ = first;
    return result;
  }

  template <class Compute>
  [[gnu::always_inline]] NodeId cached(NodeId f, Set whole, Set antecedent, Set consequent,
                                       Compute compute) {
    const bool is_worth_caching = steps_below_[f] == kFewestSteps;
    const auto key = [&]() -> Cache<2>::Key {
      return {{pack(table_.id(whole), table_.id(antecedent)),
               consequent ? table_.id(consequent) : UINT64_MAX},
              f};
    };
    if (is_worth_caching)
      if (const auto known = cache_.find(key())) return *known;
    const NodeId result = compute();
    return is_worth_caching ? cache_.remember(key(), result) : result;
  }

  static Level rule_level(Node n) { return has_marks ? n.level : 2 * n.level - 1; }
  NodeId in_forest(NodeId result, NodeId f) { return result == kAll ? copy(f) : result; }
  NodeId copy(NodeId f) {
    if (f <= kUnit) return f;
    if (copies_[f]) return copies_[f];
    ticker_.tick(8);
    const Node n = source_[f];
    const NodeId lo = copy(n.lo);
    return copies_[f] = forest_.make(rule_level(n), copy(n.hi), lo);
  }

  Forest& forest_;
  const Diagram& source_;
  const CountTable& table_;
  const RuleOptions options_;
  const Count least_, total_;
  Buffer<NodeId> copies_;
  Buffer<std::uint8_t> steps_below_;  // of a walk over each node, up to kFewestSteps
  Buffer<Node> chain_;
  std::size_t n_chained_ = 0;
  Cache<2> cache_;
  Ticker ticker_;
};

}  // namespace

NodeId strong_splits(Forest& rules, const Diagram& members, const std::vector<bool>& fit,
                     const CountTable& table, const RuleOptions& options, const Origin& origin) {
  Strong<false> strong(rules, members, table, options, origin);
  std::vector<Set> consequents(members.order->height() + 1);
  for (Level level = 1; level < consequents.size(); ++level)
    if (const Set single = strong.consequent_with(table.root(), level);
        fit[members.order->item(level)] && strong.may_pass(single))
      consequents[level] = single;
  return not_all_marked(rules, strong.rules(members.root, table.root(), consequents));
}

NodeId strong_among(Forest& rules, const Diagram& candidates, const CountTable& table,
                    const RuleOptions& options, const Origin& origin) {
  return Strong<true>(rules, candidates, table, options, origin).among_all();
}

}  // namespace zdd::detail

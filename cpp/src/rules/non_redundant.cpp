#include <map>
#include <numeric>
#include <unordered_map>

#include "rules/antecedents.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Counts by look-up, where the table has every subset of its sets.
class TableCounter {
 public:
  /// `partners` has the levels that are in a pair with each level, in ascending order.
  TableCounter(const CountTable& table, const std::vector<std::vector<Level>>& partners)
      : table_(table), partners_(partners) {}

  void start(Level consequent) {
    consequent_ = consequent;
    path_ = {{table_.root(), table_.with(table_.root(), consequent)}};
  }
  void enter(Level level) { path_.push_back(step(level)); }
  void leave() { path_.pop_back(); }

  void extend(const auto& siblings, Count, std::vector<Extension>& out) const {
    const auto add = [&](Level level, NodeId antecedent, NodeId whole) {
      if (table_[whole].count > 0)
        out.push_back({level, table_[whole].count, table_[antecedent].count});
    };
    const Step& own = path_.back();
    if (siblings.empty()) {
      for (const Level level : partners_[consequent_]) {
        const Step next = step(level);
        add(level, next.antecedent, next.whole);
      }
      return;
    }
    // The siblings and the table's own extensions both descend, and each skips ahead to the other.
    NodeId antecedent = own.antecedent, whole = own.whole;
    for (auto end = siblings.end(); end != siblings.begin();) {
      const Level level = (--end)->level;
      NodeId& chain = level > consequent_ ? antecedent : whole;
      chain = table_.down_to(chain, level);
      if (table_[chain].level != level) {
        const Level next = std::max(table_[chain].level, level > consequent_ ? consequent_ : 0);
        end = std::ranges::upper_bound(siblings.begin(), end, next, {}, &Extension::level);
      } else if (level > consequent_) {
        add(level, table_[chain].hi, table_.with(table_[chain].hi, consequent_));
      } else {
        antecedent = table_.down_to(antecedent, level);
        add(level, table_[antecedent].hi, table_[whole].hi);
      }
    }
    std::ranges::reverse(out);
  }

 private:
  struct Step {
    NodeId antecedent, whole;
  };

  Step step(Level level) const {
    const NodeId antecedent = table_.with(path_.back().antecedent, level);
    return {antecedent, level > consequent_ ? table_.with(antecedent, consequent_)
                                            : table_.with(path_.back().whole, level)};
  }

  const CountTable& table_;
  const std::vector<std::vector<Level>>& partners_;
  Level consequent_ = 0;
  std::vector<Step> path_;
};

struct Found {
  Holding holding;
  RuleBatch rules;
};

struct Everything {
  RuleList rules;

  Count least(std::size_t) const { return 1; }
  void found(const Rule& rule) { rules.add(rule); }
};

class Searcher {
 public:
  /// `found` gets each level's rules.
  Searcher(Forest& forest, Share& share, const RuleSet& rules,
           const std::vector<std::vector<Level>>& partners, std::vector<Found>& found)
      : counter_(rules.counts(forest.budget()), partners),
        sink_{RuleList(forest.budget())},
        goal_(rules.data(), rules.item_order(), rules.options, sink_, forest.budget()),
        search_(counter_, goal_, forest, share),
        found_(found),
        budget_(forest.budget()) {}

  void operator()(Level consequent) {
    if (goal_.start(consequent)) counter_.start(consequent), search_.run(false);
    if (sink_.rules.size() == 0) return;
    RuleBatch rules = sink_.rules.take();
    found_[consequent] = {budget_.hold(rules.capacity_bytes()), std::move(rules)};
  }

 private:
  TableCounter counter_;
  Everything sink_;
  Antecedents<Everything> goal_;
  TwoCountSearch<TableCounter, Antecedents<Everything>> search_;
  std::vector<Found>& found_;
  Budget& budget_;
};

RuleBatch by_search(const RuleSet& rules, Budget& budget) {
  const CountTable& table = rules.counts(budget);
  const Order& order = rules.item_order();
  Ticker ticker(budget);
  Charge charge(budget);
  std::size_t bytes = 0;
  std::vector<std::vector<Level>> partners(order.height() + 1);
  for (NodeId f = table.root(); table[f].level > 0; f = table[f].lo, charge.set(bytes))
    for (NodeId g = table[f].hi; table[g].level > 0; g = table[g].lo, ticker.tick(8), bytes += 16)
      partners[table[f].level].push_back(table[g].level),
          partners[table[g].level].push_back(table[f].level);
  for (std::vector<Level>& levels : partners) std::ranges::reverse(levels);

  std::vector<Found> found(order.height() + 1);
  for_each_consequent<Searcher>(rules.members.result().item_order(), order.height(), budget, rules,
                                partners, found);
  RuleList all(budget);
  all.expect(std::transform_reduce(found.begin(), found.end(), std::size_t{0}, std::plus{},
                                   [](const Found& part) { return part.rules.size(); }));
  for (Found& part : found) {
    for (std::size_t i = 0; i < part.rules.size(); ++i, ticker.tick(16)) all.add(part.rules[i]);
    part = {};
  }
  return all.take();
}

/// Antecedents with their confidences, asked whether one lies within a set and is as confident.
class Stronger {
 public:
  void insert(std::span<const Item> set, double confidence) {
    std::uint32_t node = 0;
    for (const Item item : set) {
      node = children_.try_emplace(pack(node, item), static_cast<std::uint32_t>(nodes_.size()))
                 .first->second;
      nodes_.resize(children_.size() + 1);
      nodes_[node].highest = std::max(nodes_[node].highest, confidence);
    }
    nodes_[node].own = confidence;
  }

  bool has_subset_of(std::span<const Item> set, double confidence, Ticker& ticker) {
    for (pending_ = {{0, 0}}; !pending_.empty();) {
      const auto [node, from] = pending_.back();
      pending_.pop_back();
      if (nodes_[node].own >= confidence) return true;
      for (std::size_t i = from; i < set.size(); ++i, ticker.tick(4))
        if (const auto child = children_.find(pack(node, set[i]));
            child != children_.end() && nodes_[child->second].highest >= confidence)
          pending_.emplace_back(child->second, i + 1);
    }
    return false;
  }

 private:
  struct Confidences {
    double own = -1, highest = -1;
  };

  std::unordered_map<std::uint64_t, std::uint32_t> children_;
  std::vector<Confidences> nodes_ = {{}};
  std::vector<std::pair<std::uint32_t, std::size_t>> pending_;
};

/// Judges rules one by one, each after any with its consequent and a smaller antecedent.
class Comparison {
 public:
  explicit Comparison(Budget& budget) : ticker_(budget), charge_(budget) {}

  bool is_kept(const Rule& rule) {
    if (rule.antecedent_count == 0) return true;  // it has no confidence to compare
    const double confidence = quotient(rule.count, rule.antecedent_count);
    Stronger& kept = by_consequent_[{rule.consequent.begin(), rule.consequent.end()}];
    if (kept.has_subset_of(rule.antecedent, confidence, ticker_)) return false;
    charge_.set((bytes_ += 64 * rule.antecedent.size()) + 400 * by_consequent_.size());
    kept.insert(rule.antecedent, confidence);
    return true;
  }

 private:
  std::unordered_map<std::u32string, Stronger> by_consequent_;
  Ticker ticker_;
  Charge charge_;
  std::size_t bytes_ = 0;
};

RuleBatch by_comparison(const RuleSet& rules, Budget& budget) {
  Comparison comparison(budget);
  if (!rules.listing) {  // a walk meets a path after its subsets
    RuleList kept(budget);
    for_each_rule(rules, budget, [&](const Rule& rule) {
      if (comparison.is_kept(rule)) kept.add(rule);
    });
    return kept.take();
  }
  const RuleBatch& all = *rules.listing;
  const Charge charge(budget, 3 * all.size() * sizeof(std::size_t));
  Ticker ticker(budget);
  std::map<std::size_t, std::vector<std::size_t>> by_length;
  for (std::size_t i = 0; i < all.size(); ++i, ticker.tick(8))
    by_length[all.antecedents[i].size()].push_back(i);
  std::vector<std::size_t> kept;
  for (const auto& [length, positions] : by_length)
    for (const std::size_t i : positions)
      if (ticker.tick(32), comparison.is_kept(all[i])) kept.push_back(i);
  std::ranges::sort(kept, [&](std::size_t i, std::size_t j) { return ticker.tick(), i < j; });
  return select(all, kept, budget);
}

}  // namespace

Rules Rules::non_redundant(const Limits& limits) const {
  Budget budget(limits);
  const bool has_all_subsets =
      !set_->listing && !set_->only && options().max_consequent == 1 && set_->is_hereditary(budget);
  return listed(has_all_subsets ? by_search(*set_, budget) : by_comparison(*set_, budget),
                budget.limits());
}

}  // namespace zdd

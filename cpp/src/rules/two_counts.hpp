// The search for the non-redundant rules of one consequent.
//
// An antecedent has two counts: its rows with the consequent (hits) and without (misses). If one of
// its items rules out no miss, then it is redundant, and so is every extension. So the search is
// over the generators of the misses. It meets a set after all its subsets, and keeps in a trie the
// best confidence of any of those. It is handed a counter, and a boundary: the hits that a set
// needs to be of any use.
#pragma once

#include <algorithm>

#include "rules/rule_set.hpp"
#include "schedule/schedule.hpp"

namespace zdd::detail {

/// One more item, with the counts of the antecedent that has it.
struct Extension {
  Level level;
  Count hits, rows;
};

/// A `Counter` has `start(consequent's level)`, `enter(level)`, `leave()`, and `extend(siblings,
/// least, out)`: in ascending order, the extensions by lower items with `least` hits or more. It
/// may leave out those that are not among `siblings`, which is empty only at the root.
///
/// A `Goal` has `least(length)`, which may rise, and `found(rule)`.
template <class Counter, class Goal>
class TwoCountSearch {
 public:
  struct Antecedent : Extension {
    double best;  ///< the highest confidence of this set or a subset, the empty one aside
    std::uint32_t first = 0, end = 0;  ///< its children
  };

  TwoCountSearch(const Dataset& data, const Order& order, const RuleOptions& options,
                 Counter& counter, Goal& goal, Budget& budget)
      : data_(data),
        order_(order),
        options_(options),
        fits_antecedent_(membership(options.antecedent, order.n_codes())),
        fits_consequent_(membership(options.consequent, order.n_codes())),
        counter_(counter),
        goal_(goal),
        trie_(budget),
        ticker_(budget) {}

  void run(Level consequent) {
    consequent_ = order_.item(consequent);
    const Count hits = data_.item_counts()[consequent_];
    if (ticker_.tick(64), !fits_consequent_[consequent_] || hits < goal_.least(1)) return;
    counter_.start(consequent);
    size_ = 0;
    add({{0, hits, data_.total_weight()}, 0});
    visit(0, {0, 0});
  }

 private:
  using Range = std::pair<std::uint32_t, std::uint32_t>;

  void add(const Antecedent& antecedent) {
    if (size_ == UINT32_MAX)
      throw MemoryLimitError("a search cannot keep more than 2^32 antecedents");
    trie_.ensure(size_ + 1);
    trie_[size_++] = antecedent;
  }

  /// 0 if there is none.
  std::uint32_t child(std::uint32_t parent, Level level) const {
    const Antecedent *first = &trie_[trie_[parent].first],
                     *last = first + (trie_[parent].end - trie_[parent].first);
    const Antecedent* found = std::lower_bound(
        first, last, level, [](const Antecedent& a, Level l) { return a.level < l; });
    return found != last && found->level == level ? static_cast<std::uint32_t>(found - trie_.data())
                                                  : 0;
  }

  /// The last of `subsets_` are those of this set that lack one item.
  void visit(std::uint32_t at, Range siblings) {
    const std::size_t length = path_.size(), own_subsets = subsets_.size() - length;
    extensions_.clear();
    counter_.extend(
        std::span<const Antecedent>(trie_.data() + siblings.first, trie_.data() + siblings.second),
        goal_.least(length + 1), extensions_);
    const std::uint32_t first = size_;
    for (const Extension& extension : extensions_) judge(at, extension, own_subsets);
    const std::uint32_t end = size_;
    trie_[at].first = first, trie_[at].end = end;
    // The lowest has no sibling to be extended by.
    for (std::uint32_t next = first + 1; next < end; ++next) {
      const Level level = trie_[next].level;
      if (trie_[next].hits < goal_.least(length + 2)) continue;
      for (std::size_t i = 0; i < length; ++i)
        subsets_.push_back(child(subsets_[own_subsets + i], level));
      subsets_.push_back(at);
      path_.push_back(order_.item(level));
      counter_.enter(level);
      visit(next, {first, next});
      counter_.leave();
      path_.pop_back();
      subsets_.resize(own_subsets + length);
    }
  }

  void judge(std::uint32_t parent, const Extension& extension, std::size_t own_subsets) {
    ticker_.tick(8 + 8 * path_.size());
    if (!fits_antecedent_[order_.item(extension.level)]) return;
    const Count misses = extension.rows - extension.hits;
    const auto is_ruled_out = [&](const Antecedent& subset) {
      return subset.rows - subset.hits > misses;
    };
    bool is_generator = is_ruled_out(trie_[parent]);
    if (!is_generator && parent != 0) return;  // a single item has no subset that is a rule
    double best = trie_[parent].best;
    for (std::size_t i = own_subsets; i < subsets_.size(); ++i) {
      const std::uint32_t subset = child(subsets_[i], extension.level);
      if (subset == 0 || !is_ruled_out(trie_[subset])) return;
      best = std::max(best, trie_[subset].best);
    }
    const double confidence = quotient(extension.hits, extension.rows);
    Rule rule = {{}, {&consequent_, 1}, extension.hits, extension.rows, trie_[0].hits};
    if (confidence > best && is_strong(rule, options_, data_.total_weight())) {
      sorted_.assign(path_.begin(), path_.end());
      sorted_.push_back(order_.item(extension.level));
      std::ranges::sort(sorted_);
      rule.antecedent = sorted_;
      goal_.found(rule);
    }
    if (is_generator && misses > 0) add({extension, std::max(best, confidence)});
  }

  const Dataset& data_;
  const Order& order_;
  const RuleOptions& options_;
  const std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  Counter& counter_;
  Goal& goal_;
  Item consequent_ = 0;
  Buffer<Antecedent> trie_;
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> subsets_;
  std::vector<Item> path_, sorted_;
  std::vector<Extension> extensions_;
  Ticker ticker_;
};

/// Runs the searches for all consequents on the budget's threads. Each thread has its own
/// `Searcher(arguments...)`, which is called with a consequent's level.
template <class Searcher, class... Arguments>
void for_each_consequent(const SharedOrder& order, std::size_t depth, Budget& budget,
                         Arguments&... arguments) {
  struct Consequents final : Worker {
    Consequents(Share& share, Level height, Arguments&... arguments)
        : share(share), height(height), searcher(arguments...) {}
    NodeId run() override {
      share.for_each_branch(0, height, [&](std::uint32_t branch) { searcher(branch + 1); });
      return kEmpty;
    }

    Share& share;
    Level height;
    Searcher searcher;
  };
  const auto make_worker = [&](Forest&, Share& share) {
    return std::make_unique<Consequents>(share, order->height(), arguments...);
  };
  Forest unused(order, budget);
  Stats ignored;
  OnThreads().run({make_worker, recursion_bytes(depth + 2)}, unused, ignored);
}

}  // namespace zdd::detail

// The non-redundant rules of one consequent, as a goal for the search with two counts.
//
// If an item of an antecedent rules out no miss, then it is redundant, and so is every extension.
// So the search is over the generators of the misses. It meets a set after all its subsets, and a
// trie keeps the best confidence of any of those. Where the sets are known already,
// non_redundant.cpp does the same for all consequents at once.
#pragma once

#include <algorithm>

#include "rules/rest.hpp"
#include "rules/rule_set.hpp"
#include "search/two_counts.hpp"

namespace zdd::detail {

/// A `Sink` has `least(length)`, which may rise; `wants(rule without items, length)`; and
/// `found(rule)`.
template <class Sink>
class Antecedents {
 public:
  static constexpr bool kRises = true;

  Antecedents(const Dataset& data, const Order& order, const RuleOptions& options, Sink& sink,
              Budget& budget)
      : data_(data),
        order_(order),
        options_(options),
        fits_antecedent_(membership(options.antecedent, order.n_codes())),
        fits_consequent_(membership(options.consequent, order.n_codes())),
        sink_(sink),
        trie_(budget),
        ticker_(budget) {}

  /// Returns whether that consequent can have any rule.
  bool start(Level consequent) {
    consequent_ = order_.item(consequent);
    const Count hits = data_.item_counts()[consequent_];
    if (ticker_.tick(64), !fits_consequent_[consequent_] || hits < least(1)) return false;
    rests_.clear();
    trie_.ensure(size_ = 1);
    trie_[at_ = 0] = {0, 1, 1, data_.total_weight() - hits, 0};
    return true;
  }

  Count least(std::size_t length) { return sink_.least(length); }
  static bool take(const Extension&) { return false; }

  void enter(const Branch& branch, std::uint32_t position) {
    const std::size_t own_subsets = subsets_.size() - path_.size();
    rests_.clear();
    for (std::size_t i = 0; i < path_.size(); ++i) {
      Rest rest = children(subsets_[own_subsets + i]);
      rest.seek(trie_.data(), branch.level);
      subsets_.push_back(rest.first), rests_.push_back(children(rest.first));
    }
    subsets_.push_back(at_), rests_.push_back(children(at_));
    path_.push_back(order_.item(branch.level));
    at_ = trie_[at_].first + position;
    trie_[at_].first = trie_[at_].end = size_;
  }
  void leave() {
    at_ = subsets_.back();
    subsets_.resize(subsets_.size() - path_.size());
    path_.pop_back();
  }

  Verdict judge(const Extension& extension) {
    ticker_.tick(8 + 8 * path_.size());
    if (!fits_antecedent_[order_.item(extension.level)]) return {};
    const Count misses = extension.misses();
    const bool is_generator = trie_[at_].misses > misses;
    if (!is_generator && at_ != 0) return {};  // a single item has no subset that is a rule
    double best = trie_[at_].best;
    for (Rest& rest : rests_) {
      if (!rest.seek(trie_.data(), extension.level) || trie_[rest.first].misses == misses)
        return {};
      best = std::max(best, trie_[rest.first].best);
    }
    const double confidence = quotient(extension.hits, extension.rows);
    if (confidence > best) offer(extension);
    if (!is_generator || misses == 0) return {};
    if (size_ == UINT32_MAX)
      throw MemoryLimitError("a search cannot keep more than 2^32 antecedents");
    trie_.ensure(size_ + 1);
    trie_[size_] = {extension.level, 0, 0, misses, std::max(best, confidence)};
    trie_[at_].end = ++size_;
    return {.leads_on = true};
  }

 private:
  struct Antecedent {
    Level level;
    std::uint32_t first, end;  ///< its children
    Count misses;
    double best;  ///< the highest confidence of this set or a subset, the empty one aside
  };

  Rest children(std::uint32_t parent) const { return {trie_[parent].first, trie_[parent].end}; }

  void offer(const Extension& extension) {
    Rule rule = {
        {}, {&consequent_, 1}, extension.hits, extension.rows, data_.item_counts()[consequent_]};
    if (!sink_.wants(rule, path_.size() + 1) || !is_strong(rule, options_, data_.total_weight()))
      return;
    sorted_.assign(path_.begin(), path_.end());
    sorted_.push_back(order_.item(extension.level));
    std::ranges::sort(sorted_);
    rule.antecedent = sorted_;
    sink_.found(rule);
  }

  const Dataset& data_;
  const Order& order_;
  const RuleOptions& options_;
  const std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  Sink& sink_;
  Item consequent_ = 0;
  Buffer<Antecedent> trie_;
  std::uint32_t size_ = 0, at_ = 0;
  /// For each set along the path, those that lack one of its items. Its parent is the last.
  std::vector<std::uint32_t> subsets_;
  std::vector<Rest> rests_;  // of the last set's
  std::vector<Item> path_, sorted_;
  Ticker ticker_;
};

}  // namespace zdd::detail

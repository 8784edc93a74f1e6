#include <bit>
#include <map>
#include <unordered_map>

#include "query/row_stack.hpp"
#include "rules/rest.hpp"
#include "rules/rule_set.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Judges all rules of a set together, where every subset of a member is one too.
///
/// If an item of an antecedent rules out no miss, the rule is redundant, and so is every extension.
/// Any other rule is a claim, which its extensions must beat. The walk meets a set after its
/// subsets, and keeps it while it has a claim or may be an antecedent. So it looks a set's subsets
/// up once for all its consequents, and ends a branch where one of them is gone. `Antecedents` does
/// the same for one consequent, in a search with a rising bound.
class BySubsets {
 public:
  BySubsets(const RuleSet& rules, Budget& budget)
      : options_(rules.options),
        data_(rules.data()),
        sets_(*rules.near_sets(budget).diagram()),
        fits_antecedent_(membership(options_.antecedent, sets_.order->n_codes())),
        fits_consequent_(membership(options_.consequent, sets_.order->n_codes())),
        rows_(data_, sets_, rules.members.result().origin.least_count, budget),
        kept_(budget, 1, Kept{.count = data_.total_weight()}),
        claims_(budget),
        found_(budget),
        ticker_(budget) {}

  RuleBatch run() { return visit(0, sets_.root, 0, nullptr), found_.take(); }

 private:
  /// A kept set has all its subsets kept, which is what bounds its length.
  static constexpr std::uint32_t kMostKept = UINT32_MAX / 2, kLongest = 34;

  struct Kept {
    Level level = 0;
    std::uint32_t first = 0, end = 0;  ///< its extensions, by ascending level
    std::uint32_t claimed = 0;  ///< a bit for each consequent with a claim, from the root down
    std::size_t first_claim = 0;
    Count count = 0;
  };
  struct Claim {
    Count misses;
    double best;  ///< the highest confidence of this antecedent or a subset, the empty one aside
  };

  /// Extends the kept set `own` by the items on the chain of `f`. `subsets` are that set without
  /// each of its `length` items.
  void visit(std::uint32_t own, NodeId f, std::uint32_t length, const std::uint32_t* subsets) {
    for (; f > kUnit; f = sets_[f].lo) chain_.push_back(sets_[f]);
    std::uint32_t less_one[kLongest];
    Rest rests[kLongest];
    const auto rewind = [&] {
      for (std::uint32_t i = 0; i < length; ++i)
        rests[i] = {kept_[subsets[i]].first, kept_[subsets[i]].end};
    };
    const auto find_subsets = [&](Level level) {
      ticker_.tick(8 + 8 * length);
      for (std::uint32_t i = 0; i < length; less_one[i] = rests[i].first, ++i)
        if (!rests[i].seek(kept_.data(), level)) return false;
      return less_one[length] = own, true;
    };
    const std::size_t first_below = below_.size();
    const std::uint32_t first = n_kept_;
    for (rewind(); !chain_.empty(); chain_.pop_back())
      if (const Node n = chain_.back();
          find_subsets(n.level) && judge(n.level, length + 1, less_one))
        below_.push_back(n.hi);
    const std::uint32_t end = n_kept_;
    kept_[own].first = first, kept_[own].end = end;
    rewind();
    for (std::uint32_t next = first + 1; next < end; ++next) {
      const NodeId below = below_[first_below + next - first];
      if (below == kUnit) continue;
      const Level level = kept_[next].level;
      find_subsets(level);
      path_[length] = sets_.order->item(level);
      rows_.enter(level);
      visit(next, below, length + 1, less_one);
      rows_.leave();
    }
    below_.resize(first_below);
  }

  /// Lists the rules of the path with one more item. Returns whether that set is kept.
  bool judge(Level level, std::uint32_t length, const std::uint32_t* less_one) {
    rows_.enter(level);
    const Count count = rows_.count();
    rows_.leave();
    path_[length - 1] = sets_.order->item(level);
    kept_.ensure(n_kept_ + 1), claims_.ensure(n_claims_ + length);
    Kept made = {.level = level, .first_claim = n_claims_, .count = count};
    bool is_generator = true;
    std::uint64_t open = (std::uint64_t{1} << length) - 1;  // with a claim in every subset
    for (std::uint32_t i = 0; i < length; ++i) {
      const Kept& subset = kept_[less_one[i]];
      const std::uint64_t before = (std::uint64_t{1} << i) - 1;
      open &= (subset.claimed & before) | (before + 1) | (subset.claimed & ~before) << 1;
      is_generator &= subset.count > count && fits_antecedent_[path_[i]];
    }
    if (length == 1) {
      made.claimed = fits_consequent_[path_[0]];
      claims_[n_claims_++] = {data_.total_weight() - count, 0};
    } else {
      if (length == 2) open &= fits_antecedent_[path_[1]] + 2u * fits_antecedent_[path_[0]];
      if (open) made.claimed = judge_rules(open, count, length, less_one);
      if (!made.claimed && !is_generator) return false;
    }
    if (n_kept_ == kMostKept) throw MemoryLimitError("a search cannot keep more than 2^31 sets");
    return kept_[n_kept_++] = made, true;
  }

  /// Those with the `open` consequents. Returns the bits of the new claims.
  std::uint32_t judge_rules(std::uint64_t open, Count count, std::uint32_t length,
                            const std::uint32_t* less_one) {
    Claim rivals[kLongest];
    std::fill_n(rivals, length, Claim{UINT64_MAX, 0});
    for (std::uint32_t i = 0; i < length; ++i) {
      const Claim* claim = claims_.data() + kept_[less_one[i]].first_claim;
      for (std::uint32_t left = kept_[less_one[i]].claimed; left; left &= left - 1, ++claim) {
        const std::uint32_t at = std::countr_zero(left);
        Claim& rival = rivals[at + (at >= i)];
        rival = {std::min(rival.misses, claim->misses), std::max(rival.best, claim->best)};
      }
    }
    std::uint32_t claimed = 0;
    Item sorted[kLongest], antecedent[kLongest];
    for (bool is_sorted = false; open; open &= open - 1) {
      const int at = std::countr_zero(open);
      const Count rows = kept_[less_one[at]].count, misses = rows - count;
      const double confidence = quotient(count, rows);
      const bool is_claim = misses > 0 && misses < rivals[at].misses;
      claims_[n_claims_] = {misses, std::max(confidence, rivals[at].best)};
      n_claims_ += is_claim, claimed |= std::uint32_t{is_claim} << at;
      const Rule rule = {
          {antecedent, length - 1}, {path_ + at, 1}, count, rows, data_.item_counts()[path_[at]]};
      if (confidence <= rivals[at].best || !is_strong(rule, options_, data_.total_weight()))
        continue;
      for (std::uint32_t i = 0; i < length && !is_sorted; ++i)
        sorted[std::count_if(path_, path_ + length, [&](Item item) { return item < path_[i]; })] =
            path_[i];
      is_sorted = true;
      for (std::uint32_t i = 0; i + 1 < length; ++i)
        antecedent[i] = sorted[i + (sorted[i] >= path_[at])];
      found_.add(rule);
    }
    return claimed;
  }

  const RuleOptions& options_;
  const Dataset& data_;
  const Diagram& sets_;
  const std::vector<bool> fits_antecedent_, fits_consequent_;  // by item
  RowStack rows_;
  Buffer<Kept> kept_;
  Buffer<Claim> claims_;
  std::uint32_t n_kept_ = 1;
  std::size_t n_claims_ = 0;
  Item path_[kLongest];
  std::vector<Node> chain_;
  std::vector<NodeId> below_;  // of each kept extension, along the path
  RuleList found_;
  Ticker ticker_;
};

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
  return listed(has_all_subsets ? BySubsets(*set_, budget).run() : by_comparison(*set_, budget),
                budget.limits());
}

}  // namespace zdd

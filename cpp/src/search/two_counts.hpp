// The search with two counts. A set's rows are hits or misses: they have a rule's consequent or
// lack it, or they are cases or controls. Adding an item can only lose hits, so a branch is dead
// once it has fewer than its goal needs.
//
// It takes only items that rule out a row, so it meets the shortest descriptions of sets of rows.
// Where the longest are wanted, the closed sets, a CountGoal gives the default miner the same
// bound.
#pragma once

#include <span>
#include <vector>

#include "schedule/schedule.hpp"

namespace zdd::detail {

/// One more item, with the counts of the set that has it.
struct Extension {
  Level level;
  Count hits, rows;

  Count misses() const { return rows - hits; }
};

struct Verdict {
  bool is_wanted = false;  ///< the goal is to be offered this set
  bool leads_on = false;   ///< a superset may be wanted
};

struct Branch : Extension, Verdict {};

/// A `Counter` has `enter(level)`, `leave()`, and `extend(siblings, least, out)`: in ascending
/// order, the extensions by lower items with `least` hits or more. It may leave out those that are
/// not among `siblings`, which is empty only at the root.
///
/// A `Goal` has `enter(branch, its position)`, `leave()`, and
/// - `least(length)`, the hits that a set so long needs;
/// - `judge(extension)`, which every worker that passes by may ask;
/// - `take(extension)`, called once for a wanted set: whether it is of the answer;
/// - `kRises`, whether its answers change as it takes sets. Only the root's loop is then shared,
///   and there `judge` must answer alike on every worker.
template <class Counter, class Goal>
class TwoCountSearch {
 public:
  TwoCountSearch(Counter& counter, Goal& goal, Forest& forest, Share& share)
      : counter_(counter), goal_(goal), forest_(forest), share_(share) {}

  NodeId run(bool is_shared) { return visit(0, 0, kEmpty, is_shared); }

 private:
  /// Adds the prefix's proper supersets to `sets`.
  NodeId visit(std::size_t first_sibling, std::size_t n_siblings, NodeId sets, bool near_root) {
    extensions_.clear();
    counter_.extend(std::span<const Branch>(branches_).subspan(first_sibling, n_siblings),
                    goal_.least(length_ + 1), extensions_);
    const std::size_t first = branches_.size();
    for (const Extension& extension : extensions_)
      if (const Verdict verdict = goal_.judge(extension); verdict.is_wanted || verdict.leads_on)
        branches_.push_back({extension, verdict});
    const auto size = static_cast<std::uint32_t>(branches_.size() - first);
    near_root = near_root && share_.has_say(size);
    const auto follow = [&](std::uint32_t at) {
      const Branch branch = branches_[first + at];
      NodeId with =
          branch.is_wanted && !share_.is_on_its_way() && goal_.take(branch) ? kUnit : kEmpty;
      if (branch.leads_on && at > 0 && branch.hits >= goal_.least(length_ + 2)) {
        goal_.enter(branch, at), counter_.enter(branch.level), ++length_;
        with = visit(first, at, with, near_root && !Goal::kRises);
        goal_.leave(), counter_.leave(), --length_;
      }
      sets = forest_.make(branch.level, with, sets);
    };
    if (near_root) share_.for_each_branch(0, size, follow);
    for (std::uint32_t at = 0; at < size && !near_root; ++at) follow(at);
    branches_.resize(first);
    return sets;
  }

  Counter& counter_;
  Goal& goal_;
  Forest& forest_;
  Share& share_;
  std::size_t length_ = 0;
  std::vector<Extension> extensions_;
  std::vector<Branch> branches_;  // of each loop along the path
};

}  // namespace zdd::detail

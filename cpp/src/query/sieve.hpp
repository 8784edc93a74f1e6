// Which members of a family are closed, maximal or generators. The rows follow the family's own
// paths, so no other set is looked at, and members with a common start are judged together.
#pragma once

#include "runtime/dispatch.hpp"
#include "schedule/schedule.hpp"

namespace zdd::detail {

/// Every member must reach `min_count`, which is also the threshold for maximal sets.
Family sift(const Family& members, const Dataset& data, Target target, Count min_count,
            Budget& budget);

/// For closed or maximal sets. It may also return some such sets that are no members.
ZDD_DECLARE_PER_LEVEL(NodeId sift_by_closure(const Diagram& members, const Dataset& data,
                                             Target target, Count min_count, Forest& forest))

/// A worker whose loops are over the 0-edge chains of a frozen diagram.
class Sieve : public Worker {
 protected:
  Sieve(const Diagram& members, Forest& forest, Share& share)
      : members_(members), forest_(forest), share_(share) {}

  /// Copies the chain from `f` down to level `floor`, with `branch(node, near_root)` on each 1-edge
  /// and `bottom(the node below)` at its end.
  template <class Bottom, class Branch>
  NodeId rebuild(NodeId f, Level floor, bool near_root, Bottom bottom, Branch branch) {
    const std::size_t start = chains_.size();
    for (; members_[f].level > floor; f = members_[f].lo) chains_.push_back(f);
    const auto size = static_cast<std::uint32_t>(chains_.size() - start);
    near_root = near_root && share_.has_say(size);
    NodeId sets = f != kEmpty && (!near_root || share_.has_the_rest()) ? bottom(f) : kEmpty;
    const auto take = [&](std::uint32_t from_below) {
      const Node node = members_[chains_[start + size - 1 - from_below]];
      sets = forest_.make(node.level, branch(node, near_root), sets);
    };
    if (near_root) share_.for_each_branch(0, size, take);
    for (std::uint32_t i = 0; i < size && !near_root; ++i) take(i);
    chains_.resize(start);
    return sets;
  }

  const Diagram& members_;
  Forest& forest_;

 private:
  Share& share_;
  std::vector<NodeId> chains_;
};

}  // namespace zdd::detail

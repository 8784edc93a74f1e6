#pragma once

#include <vector>

#include "diagram/node.hpp"

namespace zdd::detail {

/// Pointers further down the 0-edges, so that any node of a chain is a logarithmic number of steps
/// away. They are Myers' skew-binary jumps: two of equal length make one of twice that and one
/// more.
class Shortcuts {
 public:
  /// A walk this short is quicker without them.
  static constexpr std::size_t kShortWalk = 32;

  std::size_t size() const { return entries_.size(); }
  NodeId operator[](NodeId id) const { return entries_[id].jump; }

  /// For the next node.
  void add(Node node) {
    if (node.level == 0) return entries_.push_back({static_cast<NodeId>(size()), 0});
    const Entry lo = entries_[node.lo], first = entries_[lo.jump];
    const bool are_equal = lo.depth - first.depth == first.depth - entries_[first.jump].depth;
    entries_.push_back({are_equal ? first.jump : node.lo, lo.depth + 1});
  }

  /// The first node from `f` down that is not `is_above`, as none below it is.
  NodeId descend(const auto& nodes, NodeId f, const auto& is_above) const {
    while (is_above(f))
      f = f < size() && is_above(entries_[f].jump) ? entries_[f].jump : nodes[f].lo;
    return f;
  }

 private:
  struct Entry {
    NodeId jump;
    std::uint32_t depth;
  };

  std::vector<Entry> entries_;
};

}  // namespace zdd::detail

#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "diagram/diagram.hpp"

namespace zdd::detail {

/// Lists a diagram's sets one at a time, with no recursion. A set comes before its extensions, and
/// extensions by a lower item come first: the order of binary numbers whose digits are the levels.
///
/// A guide follows the path. `enter(level)` may refuse an item, and so skip all sets that extend
/// the path by it; `leave()` undoes the last item that it accepted.
class Walk {
 public:
  struct Unguided {
    bool enter(Level) { return true; }
    void leave() {}
  };

  explicit Walk(const Diagram& diagram) : diagram_(&diagram) {
    std::fill_n(short_sets_[0] + 1, kShort, UINT32_MAX);
  }

  bool next() {
    Unguided guide;
    return next(guide);
  }

  /// Moves to the next set. Returns false after the last.
  template <class Guide>
  bool next(Guide& guide) {
    if (!std::exchange(started_, true) && queue_chain(diagram_->root)) return true;
    while (!pending_.empty())
      if (descend(guide)) return true;
    return false;
  }

  /// Passes over the next `sets` sets, by whole subdiagrams. `sizes` has each node's size.
  template <class Guide>
  void skip(std::uint64_t sets, const std::vector<std::uint64_t>& sizes, Guide& guide) {
    if (sets > 0 && !std::exchange(started_, true)) sets -= queue_chain(diagram_->root);
    while (sets > 0) {
      if (const std::uint64_t size = sizes[pending_.back().hi]; size <= sets) {
        sets -= size;
        pending_.pop_back();
      } else {
        sets -= descend(guide);
      }
    }
  }

  /// The current set, from the root down.
  std::span<const Item> items() const { return path_; }

  Count weight() const { return diagram_->weight(sink_); }

  /// The current set in item order. Only the items that changed since the last call are sorted.
  std::span<const Item> sorted_items() {
    return path_.size() <= kShort ? sort_short() : sort_long();
  }

 private:
  static constexpr std::size_t kShort = 16;

  struct Step {
    Level level;
    NodeId hi;
    std::uint32_t depth;
  };

  /// A short set is its sorted prefix with one more item. As that is padded with a 0 before and the
  /// greatest item after, the insertion takes no branch.
  std::span<const Item> sort_short() {
    for (; short_known_ < path_.size(); ++short_known_) {
      const Item item = path_[short_known_], *const prefix = short_sets_[short_known_];
      Item set[kShort];
      for (std::size_t i = 0; i < kShort; ++i)
        set[i] = std::max(prefix[i], std::min(prefix[i + 1], item));
      std::copy_n(set, kShort, short_sets_[short_known_ + 1] + 1);
    }
    return {short_sets_[path_.size()] + 1, path_.size()};
  }

  std::span<const Item> sort_long() {
    const std::size_t length = path_.size();
    if (length > sorted_.size()) sorted_.resize(2 * length), depths_.resize(2 * length);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < sorted_length_; ++i) {
      const std::uint32_t depth = depths_[i];
      sorted_[kept] = sorted_[i];
      depths_[kept] = depth;
      kept += depth < unchanged_;
    }
    fresh_.clear();
    for (std::size_t depth = kept; depth < length; ++depth)
      fresh_.push_back(pack(path_[depth], static_cast<std::uint32_t>(depth)));
    if (fresh_.size() > 1) std::sort(fresh_.begin(), fresh_.end());
    for (std::size_t to = length; !fresh_.empty(); fresh_.pop_back()) {
      const auto item = static_cast<Item>(fresh_.back() >> 32);
      for (; kept > 0 && sorted_[kept - 1] > item; --kept) {
        sorted_[--to] = sorted_[kept - 1];
        depths_[to] = depths_[kept - 1];
      }
      sorted_[--to] = item;
      depths_[to] = static_cast<std::uint32_t>(fresh_.back());
    }
    unchanged_ = sorted_length_ = length;
    return {sorted_.data(), length};
  }

  /// Takes the next pending step. Returns whether the path is then a member.
  template <class Guide>
  bool descend(Guide& guide) {
    const Step step = pending_.back();
    for (; path_.size() > step.depth; path_.pop_back()) guide.leave();
    unchanged_ = std::min<std::size_t>(unchanged_, step.depth);
    short_known_ = std::min<std::size_t>(short_known_, step.depth);
    const bool entered = guide.enter(step.level);  // may throw, and the walk can then resume
    pending_.pop_back();
    if (!entered) return false;
    path_.push_back(diagram_->order->item(step.level));
    return queue_chain(step.hi);
  }

  /// Queues the extensions of the path by each item on `f`'s 0-edge chain. Returns whether the
  /// path itself is a member.
  bool queue_chain(NodeId f) {
    const auto depth = static_cast<std::uint32_t>(path_.size());
    for (; (*diagram_)[f].level > 0; f = (*diagram_)[f].lo)
      pending_.push_back({(*diagram_)[f].level, (*diagram_)[f].hi, depth});
    sink_ = f;
    return f != kEmpty;
  }

  const Diagram* diagram_;
  bool started_ = false;
  NodeId sink_ = kEmpty;
  std::vector<Step> pending_;
  std::vector<Item> path_;

  Item short_sets_[kShort + 1][kShort + 1] = {};  // by length, each prefix of the path
  std::size_t short_known_ = 0;

  std::vector<Item> sorted_;
  std::vector<std::uint32_t> depths_;  // where on the path each sorted item stands
  std::vector<std::uint64_t> fresh_;
  std::size_t sorted_length_ = 0, unchanged_ = 0;
};

}  // namespace zdd::detail

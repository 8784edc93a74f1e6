#pragma once

#include <span>
#include <utility>
#include <vector>

#include "diagram/diagram.hpp"
#include "diagram/sorted_stack.hpp"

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

  explicit Walk(const Diagram& diagram) : diagram_(&diagram) {}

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
  std::span<const Item> items() const { return path_.items(); }

  Count weight() const { return diagram_->weight(sink_); }

  /// The current set in item order.
  std::span<const Item> sorted_items() { return path_.sorted(); }

 private:
  struct Step {
    Level level;
    NodeId hi;
    std::uint32_t depth;
  };

  /// Takes the next pending step. Returns whether the path is then a member.
  template <class Guide>
  bool descend(Guide& guide) {
    const Step step = pending_.back();
    for (; path_.size() > step.depth; path_.pop()) guide.leave();
    const bool entered = guide.enter(step.level);  // may throw, and the walk can then resume
    pending_.pop_back();
    if (!entered) return false;
    path_.push(diagram_->order->item(step.level));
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
  SortedStack path_;
};

}  // namespace zdd::detail

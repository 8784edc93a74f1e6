#pragma once

#include <mutex>

#include "diagram/forest.hpp"

namespace zdd::detail {

/// Carries a helper's nodes into the lead's forest while the search goes on, so that merging is
/// not left to one thread at the end. Nodes come children first, and nearly all are of the answer.
class Shipment {
 public:
  explicit Shipment(Budget& budget) : sent_(budget), taken_(budget), image_(budget, 2, kUnit) {
    image_[kEmpty] = kEmpty;
  }

  /// For the helper: copies out the nodes that it has made since the last call.
  void send(const Forest& own) {
    const std::lock_guard lock(mutex_);
    sent_.ensure(n_sent_ + own.size() - next_);
    for (; next_ < own.size(); ++next_) sent_[n_sent_++] = own[next_];
  }

  /// For the lead: makes the nodes that have been sent.
  void receive(Forest& forest) {
    std::size_t n_taken = 0;
    {
      const std::lock_guard lock(mutex_);
      std::swap(sent_, taken_);
      n_taken = std::exchange(n_sent_, 0);
    }
    image_.ensure(n_received_ + n_taken);
    for (std::size_t i = 0; i < n_taken; ++i, forest.tick()) {
      if (const Node later = taken_[std::min(i + 8, n_taken - 1)];
          std::max(later.hi, later.lo) < n_received_)
        forest.expect(later.level, image_[later.hi], image_[later.lo]);
      const Node node = taken_[i];
      image_[n_received_++] = forest.make(node.level, image_[node.hi], image_[node.lo]);
    }
  }

  /// For the lead: what a node that it has received is in its forest.
  NodeId image(NodeId sent) const { return image_[sent]; }

 private:
  std::mutex mutex_;
  Buffer<Node> sent_;
  std::size_t n_sent_ = 0;
  NodeId next_ = kUnit + 1;  // in the helper's forest

  Buffer<Node> taken_;
  Buffer<NodeId> image_;
  std::size_t n_received_ = kUnit + 1;
};

}  // namespace zdd::detail

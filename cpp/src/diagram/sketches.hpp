#pragma once

#include <bit>

#include "diagram/forest.hpp"

namespace zdd::detail {

/// Two small Bloom filters for each node of a forest, which often show at once that two families
/// share no set. A set sets the bit of its length in one, and of the sum of its items' hashes in
/// the other, both modulo 32. So adding an item to every set is a rotation.
class Sketches {
 public:
  explicit Sketches(Forest& forest)
      : forest_(forest), sketches_(forest.budget()), cache_(forest.budget(), kCacheEntries) {}

  Forest& forest() const { return forest_; }

  bool may_share_a_set(NodeId f, NodeId g) {
    if (std::max(f, g) >= size_) extend();
    const Sketch a = sketches_[f], b = sketches_[g];
    return ((a.lengths & b.lengths) != 0) & ((a.hashes & b.hashes) != 0);
  }

  /// Like Forest::cached. The pairs that sketches leave seldom come again unless they do so soon,
  /// so this cache stays within the processor's own.
  template <class Compute>
  NodeId cached(NodeId f, NodeId g, Compute compute) {
    const Cache<1>::Key key = {{g}, f};
    if (const auto known = cache_.find(key)) return *known;
    forest_.tick();
    return cache_.remember(key, compute());
  }

 private:
  static constexpr std::size_t kCacheEntries = 1 << 14;

  struct Sketch {
    std::uint32_t lengths, hashes;
  };

  [[gnu::noinline]] void extend() {
    sketches_.ensure(forest_.size());
    for (; size_ <= kUnit; ++size_) sketches_[size_] = {size_, size_};
    for (; size_ < forest_.size(); ++size_) {
      const Node n = forest_[size_];
      const Sketch hi = sketches_[n.hi], lo = sketches_[n.lo];
      const auto hash = static_cast<int>(n.level * 0x9e3779b1u >> 27);
      sketches_[size_] = {std::rotl(hi.lengths, 1) | lo.lengths,
                          std::rotl(hi.hashes, hash) | lo.hashes};
    }
  }

  Forest& forest_;
  Buffer<Sketch> sketches_;
  NodeId size_ = 0;
  Cache<1> cache_;
};

}  // namespace zdd::detail

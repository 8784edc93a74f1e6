#pragma once

#include <span>

#include "diagram/cache.hpp"
#include "search/aside.hpp"
#include "search/choices.hpp"

namespace zdd::detail {

/// Turns truth tables into nodes. Bit `s` of a table says whether the subset `s` of its items is a
/// member. The same words recur over the same items, so most come from a cache.
template <bool optional, bool has_all_subsets = optional>
class TruthBuilder {
 public:
  explicit TruthBuilder(Forest& forest)
      : forest_(forest),
        threader_(forest),
        contexts_(forest.budget()),
        cache_(forest.budget(), 1 << 16) {}

  /// The family of a table over the items at `levels`, with all of `aside` threaded in.
  NodeId build(const std::uint64_t* truth, std::span<const Level> levels, Aside aside) {
    levels_ = levels.data();
    aside_ = aside;
    const auto items = static_cast<std::uint32_t>(levels.size());
    NodeId context = kUnit;
    for (std::uint32_t i = 0, threaded = 0; i <= items; ++i) {
      below_[i] = i < items ? aside.count_below(levels[i], threaded) : aside.size;
      if (i <= kWordItems) {
        if (i > 0) context = contexts_.make(levels[i - 1], context, kEmpty);
        for (std::uint32_t at = threaded; at < below_[i]; ++at)
          context = contexts_.make(aside.entries[at].level, context, context);
        context_[i] = context;
      }
      threaded = below_[i];
    }
    return from_words(truth, items);
  }

  std::uint64_t cache_hits() const { return cache_.hits(); }

 private:
  static constexpr std::uint32_t kWordItems = 6;

  /// The family over the lowest `items` items, and what is set aside below the next one.
  NodeId join(std::uint32_t items, NodeId hi, NodeId lo) {
    const NodeId f = forest_.make(levels_[items - 1], hi, lo);
    return threader_.thread(f, aside_.first(below_[items]), below_[items - 1]);
  }

  NodeId from_words(const std::uint64_t* truth, std::uint32_t items) {
    if (items <= kWordItems) return from_word(*truth, items);
    const std::uint32_t half = 1 << (items - kWordItems - 1);
    if (has_all_subsets && !(truth[0] & 1)) return kEmpty;
    const NodeId lo = from_words(truth, items - 1);
    return join(items, from_words(truth + half, items - 1), lo);
  }

  NodeId from_word(std::uint64_t word, std::uint32_t items) {
    if (word == 0) return kEmpty;
    if (items == 0) return threader_.alone(aside_.first(below_[0]));
    const Cache<1>::Key key = {{word}, context_[items]};
    if (const auto known = cache_.find(key)) return *known;
    return cache_.remember(key, from_halves(word, items));
  }

  [[gnu::noinline]] NodeId from_halves(std::uint64_t word, std::uint32_t items) {
    const std::uint32_t half = 1 << (items - 1);
    const NodeId lo = from_word(word & ((std::uint64_t{1} << half) - 1), items - 1);
    return join(items, from_word(word >> half, items - 1), lo);
  }

  Forest& forest_;
  Threader<optional> threader_;
  NodeStore contexts_;  // gives each sequence of open and set-aside items one number
  Cache<1> cache_;
  const Level* levels_ = nullptr;
  Aside aside_;
  std::uint32_t below_[kTableItems + 1] = {};  // set-aside items below each open one
  NodeId context_[kWordItems + 1] = {};
};

}  // namespace zdd::detail

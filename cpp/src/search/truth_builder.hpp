#pragma once

#include <span>

#include "diagram/cache.hpp"
#include "search/aside.hpp"
#include "search/choices.hpp"

namespace zdd::detail {

/// Turns truth tables into nodes. Bit `s` of a table says whether the subset `s` of its items is a
/// member. The same words recur over the same items, so most come from a cache.
template <bool optional>
class TruthBuilder {
 public:
  explicit TruthBuilder(Forest& forest)
      : forest_(forest),
        threader_(forest),
        contexts_(forest.budget()),
        cache_(forest.budget(), 1 << 14) {}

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

  /// Joins the words' families in pairs, an item at a time, so that their look-ups overlap.
  NodeId from_words(const std::uint64_t* truth, std::uint32_t items) {
    static_assert(kTableItems <= 2 * kWordItems);
    if (items <= kWordItems) return from_word(*truth, items);
    const auto for_each_bit = [](std::uint64_t bits, auto visit) {
      for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
    };
    NodeId parts[64] = {};
    std::uint64_t filled = 0;
    for (std::uint32_t at = 1 << (items - kWordItems); at-- > 0;)
      filled = 2 * filled + (truth[at] != 0);
    for_each_bit(filled, [&](int at) { cache_.expect({{truth[at]}, context_[kWordItems]}); });
    for_each_bit(filled, [&](int at) { parts[at] = from_word(truth[at], kWordItems); });
    for (std::uint32_t item = kWordItems, span = 1; item < items; ++item, span *= 2) {
      filled = (filled | filled >> span) & UINT64_MAX / ((std::uint64_t{1} << span) + 1);
      for_each_bit(filled,
                   [&](int at) { forest_.expect(levels_[item], parts[at + span], parts[at]); });
      for_each_bit(filled,
                   [&](int at) { parts[at] = join(item + 1, parts[at + span], parts[at]); });
    }
    return parts[0];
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

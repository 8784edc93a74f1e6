#pragma once

#include <bit>
#include <span>

#include "diagram/node.hpp"
#include "runtime/buffer.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

/// The counts of short sets that have been listed. A set is listed after its subsets, so among
/// frequent sets this knows nearly every antecedent. When it is full it starts again.
class KnownCounts {
 public:
  /// A set's items, packed. It is exact, and 0 for a set that is too long.
  __extension__ using Key = unsigned __int128;

  /// For about `expected` sets of `items`, which are below `n_items`.
  KnownCounts(std::span<const Item> items, std::size_t n_items, std::uint64_t expected,
              Budget& budget)
      : digits_(budget, n_items),
        digit_bits_(std::bit_width(items.size() | 1)),
        slots_(budget),
        entries_(budget) {
    for (std::uint32_t i = 0; i < items.size(); ++i) digits_[items[i]] = i + 1;
    std::size_t sets = std::min(expected, kMostSets);
    while (sets > 0 && !budget.can_spare(sets * 2 * sizeof(Entry))) sets /= 2;
    entries_.grow_to(sets + 1);
    slots_ = {budget, std::bit_ceil(3 * sets + 1), 0};
  }

  Key key_of(std::span<const Item> set) const {
    Key key = 0;
    if (set.size() * digit_bits_ < 128)
      for (std::size_t i = set.size(); i-- > 0;) key = key << digit_bits_ | digits_[set[i]];
    return key;
  }

  /// The key without the set's item at `position`.
  Key without(Key key, std::size_t position) const {
    if (key == 0) return 0;
    const Key before = (Key{1} << position * digit_bits_) - 1;
    return (key & before) | (key >> digit_bits_ & ~before);
  }

  /// 0 if the count is not known.
  Count find(Key key) const {
    const auto [home, tag] = place_of(key);
    for (std::size_t at = home; const std::uint32_t slot = slots_[at]; at = after(at))
      if (const std::uint32_t index = slot ^ tag;
          index <= kMostSets && entries_[index].key() == key)
        return entries_[index].count;
    return 0;
  }

  void prepare_to_add(Key key) const { __builtin_prefetch(&slots_[place_of(key).first]); }

  /// Each set is added once.
  void add(Key key, Count count) {
    if (key == 0) return;
    if (used_ == entries_.size()) {
      std::fill_n(slots_.data(), slots_.size(), 0);
      used_ = 1;
      return;
    }
    auto [at, tag] = place_of(key);
    while (slots_[at] != 0) at = after(at);
    entries_[used_] = {static_cast<std::uint64_t>(key), static_cast<std::uint64_t>(key >> 64),
                       count};
    slots_[at] = tag | used_++;
  }

 private:
  static constexpr unsigned kIndexBits = kStress ? 3 : 20;
  static constexpr std::uint64_t kMostSets = (1 << kIndexBits) - 1;

  struct Entry {
    std::uint64_t low, high;
    Count count;

    Key key() const { return Key{high} << 64 | low; }
  };

  /// Where the search for a key starts, and the bits that its slot has above the entry's index.
  std::pair<std::size_t, std::uint32_t> place_of(Key key) const {
    const std::uint64_t hash =
        mix(static_cast<std::uint64_t>(key), static_cast<std::uint64_t>(key >> 64));
    return {hash >> 32 & (slots_.size() - 1),
            static_cast<std::uint32_t>(hash) >> kIndexBits << kIndexBits};
  }
  std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

  Buffer<std::uint32_t> digits_;  // by item, from 1
  unsigned digit_bits_;
  Buffer<std::uint32_t> slots_;  // open addressing; 0 is free
  Buffer<Entry> entries_;        // in the order listed, so that a set's subsets are mostly near
  std::uint32_t used_ = 1;
};

}  // namespace zdd::detail

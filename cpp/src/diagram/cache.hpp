#pragma once

#include <array>
#include <bit>
#include <optional>

#include "diagram/node.hpp"
#include "runtime/buffer.hpp"

namespace zdd::detail {

/// A lossy, direct-mapped map to nodes that compares whole keys. It starts with no memory and
/// grows with use. A key is `words` 64-bit words and a non-zero 32-bit tag.
template <std::size_t words>
class Cache {
 public:
  struct Key {
    std::array<std::uint64_t, words> wide;
    std::uint32_t tag;
  };

  Cache(Budget& budget, std::size_t max_entries)
      : budget_(&budget), entries_(budget), max_entries_(max_entries) {}

  std::optional<NodeId> find(const Key& key) {
    if (entries_.size() == 0) return std::nullopt;
    const Entry& entry = entries_[slot(key)];
    std::uint64_t difference = entry.tag ^ key.tag;
    for (std::size_t i = 0; i < words; ++i) difference |= entry.wide[i] ^ key.wide[i];
    if (difference) return std::nullopt;
    ++hits_;
    return entry.value;
  }

  /// Starts to fetch what `find` will read.
  void expect(const Key& key) const {
    if (entries_.size() > 0) __builtin_prefetch(&entries_[slot(key)]);
  }

  /// Returns `value`.
  NodeId remember(const Key& key, NodeId value) {
    if (++stored_since_growth_ > entries_.size()) [[unlikely]]
      grow();
    entries_[slot(key)] = {key.wide, key.tag, value};
    return value;
  }

  void allow(std::size_t max_entries) { max_entries_ = max_entries; }
  std::uint64_t hits() const { return hits_; }

 private:
  // A small cache is quick, but one that is far too small makes a recurrence exponential. So it
  // outgrows its limit once each entry has been overwritten this often, unless next to nothing
  // is ever found.
  static constexpr std::size_t kStoresPerEntry = 16;

  struct Entry {
    std::array<std::uint64_t, words> wide;
    std::uint32_t tag;
    NodeId value;
  };

  std::size_t slot(const Key& key) const {
    std::uint64_t hash = key.tag;
    for (std::size_t i = 0; i + 1 < words; i += 2) hash += mix(key.wide[i] + i, key.wide[i + 1]);
    return (words % 2 ? mix(key.wide[words - 1], hash) : hash * 0x9e3779b97f4a7c15u) >> shift_;
  }

  [[gnu::noinline]] void grow() {
    stored_ += std::exchange(stored_since_growth_, 0);
    const std::size_t size = std::max<std::size_t>(64, 4 * entries_.size());
    if (entries_.size() > 0 &&
        (kStress ||
         size >
             std::max(max_entries_, std::min<std::size_t>(stored_ / kStoresPerEntry, hits_ / 4)) ||
         !budget_->can_spare(size * sizeof(Entry))))
      return;
    const Buffer<Entry> old = std::exchange(entries_, {*budget_, size, Entry{}});
    shift_ = 64 - std::countr_zero(size);
    Ticker ticker(*budget_);
    for (std::size_t i = 0; i < old.size(); ++i, ticker.tick())
      if (old[i].tag) entries_[slot({old[i].wide, old[i].tag})] = old[i];
  }

  Budget* budget_;
  Buffer<Entry> entries_;
  std::size_t max_entries_, stored_ = 0, stored_since_growth_ = 0;
  unsigned shift_ = 0;
  std::uint64_t hits_ = 0;
};

}  // namespace zdd::detail

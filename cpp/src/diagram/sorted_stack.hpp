#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "diagram/node.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

/// A stack of items that can be read in item order. Only those that changed since then are sorted.
class SortedStack {
 public:
  SortedStack() {
    for (std::size_t length = 0; length < kShort; ++length)
      short_sets_[length][length + 1] = UINT32_MAX;
  }

  std::size_t size() const { return path_.size(); }
  void push(Item item) { path_.push_back(item); }
  void pop() {
    path_.pop_back();
    unchanged_ = std::min(unchanged_, size()), short_known_ = std::min(short_known_, size());
  }

  std::span<const Item> items() const { return path_; }
  std::span<const Item> sorted() { return size() <= kShort ? sort_short() : sort_long(); }

 private:
  static constexpr std::size_t kShort = 16;

  /// A short set is its sorted prefix with one more item. As that is padded with a 0 before and the
  /// greatest item after, the insertion takes no branch.
  std::span<const Item> sort_short() {
    for (; short_known_ < path_.size(); ++short_known_) {
      const Item item = path_[short_known_], *const prefix = short_sets_[short_known_];
      Item* const set = short_sets_[short_known_ + 1] + 1;
      for (std::size_t i = 0; i <= short_known_; ++i)
        set[i] = std::max(prefix[i], std::min(prefix[i + 1], item));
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

  std::vector<Item> path_;

  Item short_sets_[kShort + 1][kShort + 1] = {};  // by length, each prefix of the path
  std::size_t short_known_ = 0;

  std::vector<Item> sorted_;
  std::vector<std::uint32_t> depths_;  // where on the path each sorted item stands
  std::vector<std::uint64_t> fresh_;
  std::size_t sorted_length_ = 0, unchanged_ = 0;
};

}  // namespace zdd::detail

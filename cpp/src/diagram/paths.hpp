#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "diagram/order.hpp"
#include "runtime/radix_sort.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

/// Sets as paths from the root down. It groups them on one step at a time, as a trie would.
class SortedPaths {
 public:
  struct Member {
    const Level* rest;  // descending, up to a 0
    std::uint32_t set;
    Level next;
  };
  /// Members whose paths are the same so far.
  using Group = std::span<Member>;

  SortedPaths(const SetList& sets, const Order& order, Budget& budget)
      : ticker_(budget),
        levels_(budget, sets.items.size() + sets.size()),
        members_(budget, sets.size()),
        spare_(budget) {
    if (sets.size() > UINT32_MAX)
      throw std::invalid_argument("a list cannot have more than 2^32 sets");
    Level* path = levels_.data();
    for (std::uint32_t i = 0; i < sets.size(); ++i) {
      ticker_.tick(8 + 4 * sets[i].size());
      longest_ = std::max(longest_, sets[i].size());
      members_[i] = {path, i, 0};
      Level* const last =
          std::ranges::transform(sets[i], path, [&](Item item) { return order.level(item); }).out;
      if (std::is_sorted(path, last)) std::reverse(path, last);
      if (!std::is_sorted(path, last, std::greater{})) std::sort(path, last, std::greater{});
      if (last != path && last[-1] == 0)
        throw std::invalid_argument("a set has an item that the order lacks");
      path = std::unique(path, last);
      *path++ = 0;
    }
  }

  Group all() { return {members_.data(), members_.size()}; }
  std::size_t longest() const { return longest_; }

  /// Takes one step on each path of `group`, and calls `visit(level, members)` by ascending level.
  /// Level 0 has the paths that end here.
  template <class Visit>
  void for_each_branch(Group group, Visit visit) {
    Level highest = 0;
    for (Member& member : group) {
      highest = std::max(highest, member.next = *member.rest++);
      ticker_.tick(8);
    }
    if (!std::ranges::is_sorted(group, {}, &Member::next)) sort(group, highest);
    for (auto first = group.begin(); first != group.end();) {
      const Level level = first->next;
      const auto last = std::find_if(first, group.end(),
                                     [&](const Member& member) { return member.next != level; });
      visit(level, Group(first, last));
      first = last;
    }
  }

 private:
  [[gnu::noinline]] void sort(Group group, Level highest) {
    radix_sort(group, [](const Member& member) { return member.next; }, highest, spare_, ticker_);
  }

  Ticker ticker_;
  Buffer<Level> levels_;
  Buffer<Member> members_, spare_;
  std::size_t longest_ = 0;
};

}  // namespace zdd::detail

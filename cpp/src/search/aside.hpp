// Items that are in every row of a conditional database leave the search, and are threaded into its
// result at their own levels.
#pragma once

#include <algorithm>
#include <span>

#include "diagram/forest.hpp"
#include "runtime/arena.hpp"
#include "search/database.hpp"

namespace zdd::detail {

/// The items set aside below the current level, ascending.
struct Aside {
  struct Entry {
    Level level;
    NodeId chain;  // the family of this item and those before it; kEmpty until it is needed
  };
  Entry* entries = nullptr;
  std::uint32_t size = 0;

  Aside first(std::uint32_t count) const { return {entries, count}; }

  /// How many are below `level`, given that at least `known` are.
  std::uint32_t count_below(Level level, std::uint32_t known) const {
    while (known < size && entries[known].level < level) ++known;
    return known;
  }

  /// Calls `visit(level, item)` by ascending level, for these from position `from` on and the open
  /// items of `db`, up to its highest. `item` is kNotOpen for one of these. Returns how many of
  /// these are then done.
  static constexpr std::uint32_t kNotOpen = UINT32_MAX;
  template <class Visit>
  [[gnu::always_inline]] std::uint32_t interleave(const Database& db, std::uint32_t from,
                                                  Visit visit) const {
    for (std::uint32_t item = 0; item < db.open; ++item) {
      for (; from < size && entries[from].level < db.levels[item]; ++from)
        visit(entries[from].level, kNotOpen);
      visit(db.levels[item], item);
    }
    return from;
  }

  /// These and `more`, which ascend too. Chains stay valid up to the first new item.
  Aside with(std::span<const Level> more, Arena& arena) const {
    if (more.empty()) return *this;
    const auto total = static_cast<std::uint32_t>(size + more.size());
    Entry* const merged = arena.allocate<Entry>(total);
    std::uint32_t old = size, to = total;
    for (std::size_t left = more.size(); left > 0;) {
      const Level mine = old > 0 ? entries[old - 1].level : 0, theirs = more[left - 1];
      merged[--to] = {std::max(mine, theirs), kEmpty};
      old -= mine > theirs;
      left -= mine < theirs;
    }
    std::copy_n(entries, old, merged);
    return {merged, total};
  }
};

/// Threads set-aside items into families. Any frequent set may have or lack such an item; every
/// closed or maximal set has it.
template <bool optional>
class Threader {
 public:
  explicit Threader(Forest& forest) : forest_(forest) {}

  NodeId above(NodeId f, Level level) { return forest_.make(level, f, optional ? f : kEmpty); }

  /// `f` under the items of `aside` from position `from` on.
  NodeId thread(NodeId f, Aside aside, std::uint32_t from) {
    if (f == kEmpty) return f;
    if (f == kUnit && from == 0) return alone(aside);
    return under(f, aside, from, [](Aside::Entry&, NodeId) {});
  }

  /// The family of the set-aside items alone.
  NodeId alone(Aside aside) {
    std::uint32_t known = aside.size;
    while (known > 0 && aside.entries[known - 1].chain == kEmpty) --known;
    return under(known > 0 ? aside.entries[known - 1].chain : kUnit, aside, known,
                 [](Aside::Entry& entry, NodeId chain) { entry.chain = chain; });
  }

 private:
  /// `note(entry, family)` is told of each step.
  NodeId under(NodeId f, Aside aside, std::uint32_t from, auto note) {
    Aside::Entry *next = aside.entries + from, *const end = aside.entries + aside.size;
    for (; next < end && (end - next < kFewestToStack || f + 1 < forest_.size()); ++next)
      note(*next, f = above(f, next->level));
    if (next >= end) return f;
    return forest_.stack<optional>(f, end - next, [&](std::size_t i, NodeId made) {
      return note(next[i], made), next[i].level;
    });
  }

  static constexpr std::ptrdiff_t kFewestToStack = 3;
  Forest& forest_;
};

}  // namespace zdd::detail

// Every subset of a generator is one, and the search meets a set after all its subsets. So it keeps
// the generators found in a trie with their counts, and follows one branch of the trie for each
// item of the prefix: that of the prefix without the item. An extension must be in them all.
#include "search/generators.hpp"

#include <algorithm>

#include "data/item_order.hpp"
#include "search/narrower.hpp"

namespace zdd::detail {
namespace {

class GeneratorSearch {
 public:
  GeneratorSearch(const Query& query, Forest& forest)
      : forest_(forest),
        room_(query.max_length),
        counter_(ZDD_DISPATCH(make_narrower)(query.min_count, forest.budget())),
        root_(counter_->load_root(query.data, *forest.order(), query.open_items(*forest.order()))),
        entries_(forest.budget()),
        ticker_(forest.budget()) {}

  NodeId run() {
    Branch trie;
    return room_ == 0 ? kUnit : grow(root_, {}, trie);
  }

 private:
  /// The extensions of one generator, by ascending level, as a range of `entries_`.
  struct Branch {
    std::uint32_t first = 0, size = 0;
  };
  struct Entry {
    Level level;
    Branch extensions;
    Count count;
  };

  const Entry* find(Branch branch, Level level) const {
    const std::span<const Entry> entries(entries_.data() + branch.first, branch.size);
    const auto found = std::ranges::lower_bound(entries, level, {}, &Entry::level);
    return found != entries.end() && found->level == level ? &*found : nullptr;
  }

  /// Whether the prefix with this item has a lower count than it has without any one prefix item.
  bool needs_whole_prefix(std::span<const Branch> guides, Level level, Count count) const {
    return std::ranges::all_of(guides, [&](Branch guide) {
      const Entry* const without = find(guide, level);
      return without && without->count > count;
    });
  }

  /// The generators below the prefix. `guides` are its branches without each of its items. Its own
  /// branch is left in `own`.
  NodeId grow(const Database& db, std::span<const Branch> guides, Branch& own) {
    ticker_.tick(16 + 4 * db.open * guides.size());
    if (used_ + db.open > UINT32_MAX) throw MemoryLimitError("there are more than 2^32 generators");
    entries_.ensure(used_ + db.open);
    own = {static_cast<std::uint32_t>(used_), 0};
    std::uint32_t* const items = counter_->arena().allocate<std::uint32_t>(db.open);
    for (std::uint32_t item = 0; item < db.open; ++item) {
      if (!needs_whole_prefix(guides, db.levels[item], db.counts[item])) continue;
      items[own.size] = item;
      entries_[own.first + own.size++] = {db.levels[item], {}, db.counts[item]};
    }
    used_ += own.size;
    NodeId sets = kUnit;
    for (std::uint32_t i = 0; i < own.size; ++i) {
      if (guides.empty()) forest_.budget().report_progress(static_cast<double>(i) / own.size);
      const NodeId with =
          i == 0 || room_ == 1 ? kUnit : extend(db, items[i], {own.first, i}, guides);
      sets = forest_.make(db.levels[items[i]], with, sets);
    }
    return sets;
  }

  /// Adds `item` to the prefix. Its entry follows `lower`, its siblings below it.
  NodeId extend(const Database& db, std::uint32_t item, Branch lower,
                std::span<const Branch> guides) {
    Arena& arena = counter_->arena();
    const Arena::Mark mark = arena.mark();
    Database child = {};
    counter_->narrow(db, item, child);
    Branch* const child_guides = arena.allocate<Branch>(guides.size() + 1);
    for (std::size_t i = 0; i < guides.size(); ++i)
      child_guides[i + 1] = find(guides[i], db.levels[item])->extensions;
    child_guides[0] = lower;
    Branch own;
    --room_;
    const NodeId sets = grow(child, {child_guides, guides.size() + 1}, own);
    ++room_;
    entries_[lower.first + lower.size].extensions = own;
    arena.rewind(mark);
    return sets;
  }

  Forest& forest_;
  std::size_t room_;  // items that the prefix may still gain
  std::unique_ptr<Narrower> counter_;
  Database root_;
  Buffer<Entry> entries_;
  std::size_t used_ = 0;
  Ticker ticker_;
};

}  // namespace

NodeId find_generators(const Query& query, Forest& forest) {
  return GeneratorSearch(query, forest).run();
}

}  // namespace zdd::detail

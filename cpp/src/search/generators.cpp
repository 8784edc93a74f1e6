// Every subset of a generator is one, and the search meets a set after all its subsets. So it keeps
// the generators found in a trie with their counts, and follows one branch of the trie for each
// item of the prefix: that of the prefix without the item. An extension must be in them all.
//
// A minimal contrast is rare in the controls while all its proper subsets are not. Those subsets
// are then generators of the controls, so the same search finds it on their border.
#include "search/generators.hpp"

#include <algorithm>

#include "data/item_order.hpp"
#include "search/narrower.hpp"

namespace zdd::detail {
namespace {

class GeneratorSearch {
 public:
  /// Generators are those of `counted` at `least`. With `cases`, only sets that are frequent there
  /// are kept, and the answer is the border.
  GeneratorSearch(const Dataset& counted, Count least, const Query* cases, const Query& query,
                  Forest& forest)
      : forest_(forest),
        room_(query.max_length),
        entries_(forest.budget()),
        ticker_(forest.budget()) {
    const Order& order = *forest.order();
    const std::vector<Item> items = query.open_items(order);
    std::vector<Item> counted_items = items;
    std::erase_if(counted_items, [&](Item item) {
      return item >= counted.n_items() || counted.item_counts()[item] < least;
    });
    counter_ = ZDD_DISPATCH(make_narrower)(least, forest.budget());
    root_.counted = counter_->load_root(counted, order, counted_items);
    if (!cases) return;
    case_counter_ = ZDD_DISPATCH(make_narrower)(cases->min_count, forest.budget());
    root_.cases = case_counter_->load_root(cases->data, order, items);
  }

  NodeId run() {
    std::vector<Level> candidates(root_.counted.levels, root_.counted.levels + root_.counted.open);
    if (case_counter_) {
      candidates.assign(root_.cases.levels, root_.cases.levels + root_.cases.open);
      candidates.insert(candidates.end(), root_.cases.certain.begin(), root_.cases.certain.end());
      std::ranges::sort(candidates);
    }
    Branch trie;
    return grow(root_, candidates, {}, trie);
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
  struct Rows {
    Database counted = {}, cases = {};
  };

  static std::optional<std::uint32_t> index_of(const Database& db, Level level) {
    const Level* const found = std::lower_bound(db.levels, db.levels + db.open, level);
    if (found == db.levels + db.open || *found != level) return std::nullopt;
    return static_cast<std::uint32_t>(found - db.levels);
  }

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

  /// The answer's sets below the prefix. `candidates` are frequent with it, and `guides` are its
  /// branches without each of its items. Its own branch is left in `own`.
  NodeId grow(const Rows& rows, std::span<const Level> candidates, std::span<const Branch> guides,
              Branch& own) {
    if (room_ == 0) return case_counter_ ? kEmpty : kUnit;
    ticker_.tick(16 + 4 * candidates.size() * guides.size());
    if (used_ + candidates.size() > UINT32_MAX)
      throw MemoryLimitError("there are more than 2^32 generators");
    entries_.ensure(used_ + candidates.size());
    own = {static_cast<std::uint32_t>(used_), 0};
    Level* const border = counter_->arena().allocate<Level>(candidates.size());
    std::size_t n_border = 0;
    for (const Level level : candidates) {
      const auto index = index_of(rows.counted, level);
      if (!index && std::ranges::binary_search(rows.counted.certain, level)) continue;
      const Count count = index ? rows.counted.counts[*index] : 0;
      if (!needs_whole_prefix(guides, level, count)) continue;
      if (index) {
        entries_[own.first + own.size++] = {level, {}, count};
      } else {
        border[n_border++] = level;
      }
    }
    used_ += own.size;

    NodeId sets = case_counter_ ? kEmpty : kUnit;
    std::size_t next_border = 0;
    const auto add_border_below = [&](Level level) {
      for (; next_border < n_border && border[next_border] < level; ++next_border)
        sets = forest_.make(border[next_border], kUnit, sets);
    };
    for (std::uint32_t i = 0; i < own.size; ++i) {
      const Level level = entries_[own.first + i].level;
      if (guides.empty()) forest_.budget().report_progress(static_cast<double>(i) / own.size);
      add_border_below(level);
      sets = forest_.make(level, extend(rows, {own.first, i}, guides), sets);
    }
    add_border_below(UINT32_MAX);
    return sets;
  }

  /// Adds to the prefix the item of the entry that follows `lower`, its siblings below it.
  NodeId extend(const Rows& rows, Branch lower, std::span<const Branch> guides) {
    if (lower.size == 0 || room_ == 1) return case_counter_ ? kEmpty : kUnit;
    const Level level = entries_[lower.first + lower.size].level;
    Arena& arena = counter_->arena();
    const Arena::Mark mark = arena.mark(),
                      case_mark = case_counter_ ? case_counter_->arena().mark() : mark;
    Rows child = rows;
    counter_->narrow(rows.counted, *index_of(rows.counted, level), child.counted);
    std::span<const Level> candidates(child.counted.levels, child.counted.open);
    if (case_counter_) candidates = narrow_cases(rows.cases, level, lower, child.cases);

    Branch* const child_guides = arena.allocate<Branch>(guides.size() + 1);
    for (std::size_t i = 0; i < guides.size(); ++i)
      child_guides[i + 1] = find(guides[i], level)->extensions;
    child_guides[0] = lower;
    Branch own;
    --room_;
    const NodeId sets = grow(child, candidates, {child_guides, guides.size() + 1}, own);
    ++room_;
    entries_[lower.first + lower.size].extensions = own;
    arena.rewind(mark);
    if (case_counter_) case_counter_->arena().rewind(case_mark);
    return sets;
  }

  /// Returns the siblings that stay frequent in the cases. One that `db` lacks is in all its rows.
  std::span<const Level> narrow_cases(const Database& db, Level level, Branch siblings,
                                      Database& child) {
    if (const auto index = index_of(db, level)) case_counter_->narrow(db, *index, child);
    Level* const frequent = counter_->arena().allocate<Level>(siblings.size);
    std::size_t size = 0;
    for (const Entry& entry : std::span(entries_.data() + siblings.first, siblings.size))
      if (index_of(child, entry.level) || !index_of(db, entry.level) ||
          std::ranges::binary_search(child.certain, entry.level))
        frequent[size++] = entry.level;
    return {frequent, size};
  }

  Forest& forest_;
  std::size_t room_;  // items that the prefix may still gain
  std::unique_ptr<Narrower> counter_, case_counter_;
  Rows root_;
  Buffer<Entry> entries_;
  std::size_t used_ = 0;
  Ticker ticker_;
};

}  // namespace

NodeId find_generators(const Query& query, Forest& forest) {
  return GeneratorSearch(query.data, query.min_count, nullptr, query, forest).run();
}

NodeId find_minimal_contrasts(const Query& query, const Dataset& controls, Count max_count,
                              Forest& forest) {
  if (controls.total_weight() <= max_count) return kUnit;
  return GeneratorSearch(controls, max_count + 1, &query, query, forest).run();
}

}  // namespace zdd::detail

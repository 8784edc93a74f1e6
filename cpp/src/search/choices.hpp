// Every threshold that chooses a kernel, a layout or a form, and what it trades. None can change an
// answer. Test builds lower some, so that small inputs meet both sides.
#pragma once

#include <cmath>
#include <numeric>

#include "runtime/machine.hpp"
#include "search/database.hpp"
#include "zdd/natural.hpp"

namespace zdd::detail {

/// How many of a mask database's lowest items are decided at once. Each one more halves the calls,
/// and doubles a table that should stay in the first-level cache.
inline constexpr std::uint32_t kTableItems = 12;

/// A search over rows has a far smaller diagram, but finds the sets of every count. It decides
/// about `kRowSetsPerSet` sets of rows in the time that the other takes for one closed set. So it
/// is taken where the threshold is low, or where `has_closed_among(n)` finds one in n random
/// sets of rows to be closed and frequent. Past 64 rows only maximal sets at a low count end soon
/// enough. Data that `is_heavy` has weights that keep the other search from the kernels of one
/// word.
bool prefers_row_form(std::size_t rows, bool is_heavy, std::size_t frequent_items,
                      std::size_t enough_rows, Target target, const auto& has_closed_among) {
  constexpr std::size_t kItemsPerRow = kStress ? 1 : 16, kPercent = kStress ? 60 : 28,
                        kRowSetsPerSet = 700, kSlowerIfHeavy = 128;
  if (frequent_items < kItemsPerRow * rows) return false;
  if (rows <= 64)
    return enough_rows <= rows * kPercent / 100 ||
           has_closed_among(kRowSetsPerSet * (is_heavy && rows > 16 ? kSlowerIfHeavy : 1));
  return target == Target::maximal &&
         std::pow(static_cast<double>(rows), enough_rows) <= 1e8 * std::tgamma(enough_rows + 1.0) &&
         enough_rows <= rows / 8;
}

/// The short members of a row form are found among all sets of that length, or among all members.
inline bool prefers_short_sets(std::size_t items, std::size_t length, const Natural& members) {
  const auto longest = static_cast<double>(length);
  return length < 8 &&
         std::pow(static_cast<double>(items), longest) / std::tgamma(longest + 1) <
             (kStress ? 1000 : 8) * static_cast<double>(members.to_uint64().value_or(UINT64_MAX));
}

/// In dense data a search in any but the default order is up to 300 times slower, and reordering
/// its diagram is quick. In sparse data the order matters little, and reordering takes the longer.
inline bool prefers_reordering(double density) { return density >= 0.15; }

/// To find the maximal members, the diagram alone can drop those with a superset among the members.
/// That takes many steps a node, and saves the rows a step a set.
inline bool prefers_comparing_members(const Natural& members, std::size_t nodes) {
  return members > Natural((kStress ? 1 : 16) * nodes);
}

/// Columns cost a word for each 64 rows, held or not, and lists an entry for each one held. This
/// compares the measured cycles of an average projection. `share` of the items are counted in it.
inline bool prefers_columns(std::size_t items, std::size_t rows, std::size_t entries, double share,
                            std::uint32_t vector_words) {
  if (rows <= 128) return true;
  const double words = static_cast<double>(rows) / 64, width = static_cast<double>(items);
  const double rows_of_item = static_cast<double>(entries - rows) / width;
  const double row_length = static_cast<double>(entries) / static_cast<double>(rows);
  const double columns = words * (3 + share * width * 2.4 / vector_words);
  const double lists = rows_of_item * (10 + share * row_length * 3);
  return columns < lists && words < 2 * rows_of_item;
}

/// Filling the root's columns straight from the data saves a pass, but keeps the rows that have no
/// frequent item.
inline bool may_keep_empty_rows(std::size_t rows, std::size_t entries) {
  return rows >= (kStress ? 8 : 1024) && entries >= 3 * rows;
}

/// Copying a column's rows one by one tests `vectors` for each, where bit-extract takes a step for
/// each word of each kept item.
inline bool prefers_packing_by_rows(Count rows, std::size_t vectors, std::size_t words,
                                    std::size_t kept_items) {
  return 2 * rows * vectors < 3 * words * kept_items;
}

/// One frequent set, found greedily: how deep a search goes, however the items depend on each
/// other.
struct Dive {
  std::uint32_t items = 0;
  std::uint32_t steps = 0;  ///< those of them that lost some row
};

/// A row's mask has a few words at most.
inline bool may_suit_masks(std::size_t open_items) { return open_items <= 128; }

/// Whether the `depth` commonest items would be frequent together, were they independent.
inline bool seems_deep(const Database& db, Count min_count, std::uint32_t depth) {
  const auto total = static_cast<double>(db.total);
  double together = db.open < depth ? 0 : total;
  for (std::uint32_t i = 0; i < std::min(depth, db.open); ++i)
    together *= static_cast<double>(db.counts[i]) / total;
  return together >= static_cast<double>(min_count);
}

/// Masks cost a sort, which a deep search repays: one in which a `dive()` goes far. Where the
/// items' counts say so, it is enough that it `goes_deep`: 5 steps will do in full rows, and 10 in
/// rows a tenth full. That was fitted to times of both layouts on the same databases.
bool prefers_masks(const Database& db, Count min_count, bool looks_ahead, const auto& dive,
                   const auto& goes_deep) {
  constexpr std::uint32_t kManyWords = 32, kDeepDive = kStress ? 4 : 10;
  if (db.layout != Layout::columns || !may_suit_masks(db.open) || db.total > UINT32_MAX)
    return false;
  // Columns are slower where they are long, and where weights keep them from the kernels of a few
  // words.
  const bool is_weighted = db.columns.shifts;
  if (db.columns.words < (is_weighted ? 2 : 3)) return false;
  // Where only items that go together make it deep, a search that looks ahead ends early.
  if (!seems_deep(db, min_count, is_weighted ? 3 : db.columns.words >= kManyWords ? 4 : 6))
    return !looks_ahead && db.open >= kDeepDive && dive().steps >= kDeepDive;
  if (is_weighted) return true;
  const double density = std::accumulate(db.counts, db.counts + db.open, 0.0) /
                         static_cast<double>(db.total) / db.open;
  return goes_deep(
      kStress ? 2 : static_cast<std::uint32_t>(std::ceil(6 / std::sqrt(std::sqrt(density)))) - 1);
}

/// Nor do they pay where sets have little `room` to grow. And tables know no bound on lengths,
/// which matters to a search that `keeps_lengths`.
inline bool has_room_for_masks(const Database& db, bool keeps_lengths, std::size_t room) {
  return room >= (keeps_lengths ? db.open : 5);
}

/// A memo of row sets costs a look-up a node, and pays where few rows make databases repeat: with
/// many items that would be frequent five at a time, or that a `dive()` finds together. `count_of`
/// takes an item's index.
bool prefers_row_set_memo(const Database& db, std::size_t room, Count min_count,
                          const auto& count_of, const auto& dive) {
  constexpr std::uint32_t kLeastRoom = 4, kFewestItems = 16, kLongDive = kStress ? 3 : 16,
                          kTypicalItem = 8, kDepth = 5;
  if (db.open < kFewestItems || room < kLeastRoom || db.columns.words > 2 || db.columns.shifts)
    return false;
  const auto total = static_cast<double>(db.total);
  const double share = static_cast<double>(count_of(kTypicalItem)) / total;
  return total * std::pow(share, kDepth) >= static_cast<double>(min_count) ||
         (room >= db.open && dive().items >= kLongDive);
}

/// Packing a child's rows costs a pass, which does not pay for so few words.
inline bool prefers_keeping_words(const Database& db) {
  return !db.columns.shifts && db.columns.words <= 4;
}

/// With fewer open items, mining a few words of rows again is quicker than looking them up.
inline constexpr std::uint32_t kFewestItemsToRemember = kStress ? 2 : 6;

/// A coarser tier of masks costs a pass, and serves the next two items with fewer rows.
inline constexpr std::uint32_t kItemsPerTier = 2, kFewestRowsToMerge = 32;

/// Looking for items that a passed one covers takes a few passes, and saves their branches.
inline constexpr std::uint32_t kLeastCovered = 3;  // to go on for another pass
inline bool prefers_dropping_covered(const Database& db) {
  return db.open >= (kStress ? 1 : 8) && db.size >= db.open + (kStress ? 1 : 4);
}

/// Renaming a stream takes a step an entry. Where few items are kept, most of the others can first
/// be dropped a vector at a time.
inline bool prefers_sifting_first(std::size_t kept_items) { return kept_items <= 96; }

/// Sweeping all counts takes a step a vector, and following the stream takes one an entry. Finding
/// the frequent items that way takes a sort too, and clearing them does not.
inline bool prefers_sweep(std::size_t items, std::size_t lanes, std::size_t entries, bool sorts) {
  return items < (sorts ? 8 : 2) * lanes * entries;
}

}  // namespace zdd::detail

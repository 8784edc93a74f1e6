// Counts on demand: the rows that hold a growing and shrinking prefix, narrowed by the search's
// own kernels.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "diagram/forest.hpp"
#include "search/narrower.hpp"

namespace zdd::detail {

/// Follows paths of one diagram, all of whose sets reach `min_count`. That may be 0.
class RowStack {
 public:
  RowStack(const Dataset& data, const Diagram& diagram, Count min_count, Budget& budget);

  /// Adds every frequent set of the diagram's items.
  void tally_all_frequent(Histogram<std::uint64_t>& histogram) {
    narrower_->tally(frames_.front().db, histogram);
  }

  /// Promises that the prefix will get only one more item at a time, for which counts are enough.
  void expect_last_items() {
    if (steps_.back().item != kNarrowed) narrow(1);
  }

  /// The count of the prefix.
  Count count() const { return steps_.back().count; }

  /// Adds an item below those of the prefix. Rows are narrowed only when a later item needs them,
  /// so the last item of a set costs a look-up.
  bool enter(Level level) {
    if (count() == 0) return steps_.push_back({0, kNarrowed, false}), true;
    if (steps_.back().item != kNarrowed) narrow();
    const Frame& frame = frames_.back();
    const Database& db = frame.db;
    std::uint32_t item = frames_.back().next_item;
    const auto is_at = [&](std::uint32_t at) { return at < db.open && db.levels[at] == level; };
    if (!is_at(item)) item = is_at(item - 2) ? item - 2 : find(db, level);
    // If the item is frequent here and the database lacks it, then it is in every row.
    if (!is_at(item)) {
      steps_.push_back({may_be_absent_ && !is_certain(level) ? 0 : db.total, kNarrowed, false});
    } else {
      steps_.push_back({db.counts[item], item, false});
      frames_.back().next_item = item + 1;
    }
    return true;
  }

  void leave() {
    if (steps_.back().owns_frame) {
      arena_.rewind(frames_.back().mark);
      frames_.pop_back();
    }
    steps_.pop_back();
  }

  /// Whether every item at or below `level` that may follow the prefix is in all its rows.
  bool is_settled(Level level) {
    if (may_be_absent_) return count() == 0;
    if (steps_.back().item != kNarrowed) narrow();
    const Database& db = frames_.back().db;
    return db.open == 0 || db.levels[0] > level;
  }

  /// Stays the same for as long as the prefix's rows do, and is never used for other rows.
  std::uint64_t rows_id() {
    if (count() == 0) return UINT64_MAX;
    if (steps_.back().item != kNarrowed) narrow();
    return frames_.back().id;
  }

  /// The prefix's rows, if they are some of a word of rows: that word's number, and their bits.
  /// Unlike prefixes often have the same.
  std::optional<std::array<std::uint64_t, 2>> few_rows() const {
    const Frame& frame = frames_.back();
    if (steps_.back().item == kNarrowed || !frame.word_id) return std::nullopt;
    return {{frame.word_id, frame.db.columns.bits[steps_.back().item]}};
  }

 private:
  static constexpr std::uint32_t kNarrowed = UINT32_MAX;

  struct Step {
    Count count;
    std::uint32_t item;  // of the top frame, still to be narrowed by; or kNarrowed
    bool owns_frame;
  };
  struct Frame {
    Database db;
    Arena::Mark mark;
    std::uint64_t id;
    std::uint32_t next_item;  // a guess: siblings mostly come in order, up or down
    std::uint64_t word_id;    // shared with the frames whose rows have the same bits; or 0
  };

  static std::uint32_t find(const Database& db, Level level) {
    if (db.open == 0) return 0;
    const Level* first = db.levels;
    for (std::uint32_t n = db.open; n > 1; n -= n / 2)
      first += first[n / 2 - 1] < level ? n / 2 : 0;
    return static_cast<std::uint32_t>(first - db.levels) + (*first < level);
  }

  static void number_word(Frame& frame);
  void narrow(std::size_t room = SIZE_MAX);
  bool is_certain(Level level) const;

  bool may_be_absent_;
  Count least_;
  std::unique_ptr<Narrower> narrower_;
  Arena& arena_;
  std::vector<Frame> frames_;
  std::vector<Step> steps_;
  std::uint64_t frames_made_ = 0;
};

/// The sets of `f` whose count is at least `least`. `rows` must follow the paths of `f`.
NodeId with_count_at_least(Forest& forest, NodeId f, RowStack& rows, Count least);

}  // namespace zdd::detail

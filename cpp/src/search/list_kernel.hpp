// The kernel for sparse rows. Compiled for each instruction set; see kernels.hpp.
//
// Rows are short, so a loop for each row would spend its time on mispredicted branches. Instead a
// projection copies its rows into one stream, whole vectors at a time, and every later pass is a
// flat loop in which the end of a row is just another entry.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

template <Purpose purpose, class Entry>
class ListKernel {
 public:
  static constexpr Entry kDropped = std::numeric_limits<Entry>::max();

  explicit ListKernel(Workspace<purpose>& space)
      : space_(space),
        stream_(space.budget),
        row_starts_(space.budget),
        small_counts_(space.budget),
        counts_(space.budget),
        weighted_counts_(space.budget),
        renamed_(space.budget) {}

  /// Lays out all of `data`. `items` are the items of `root`, whose other fields are set.
  void load_root(const Dataset& data, std::span<const Item> items, Database& root) {
    const SetList& rows = data.rows();
    const bool weighted = !data.weights().empty();
    const size_t most = weighted ? rows.items.size() : sum_of_counts(root);
    if (!weighted && may_keep_empty_rows(rows.size(), most) &&
        suits_columns(root, rows.size(), most + rows.size()))
      return load_columns(rows, data.n_items(), items, root);
    Buffer<Entry> index_of(space_.budget, data.n_items(), kDropped);
    for (u32 i = 0; i < root.size; ++i) index_of[items[i]] = static_cast<Entry>(i);
    Count* const weights = weighted ? space_.arena.template allocate<Count>(rows.size()) : nullptr;
    Entry* const stream = space_.arena.template allocate<Entry>(most + rows.size() + kSpare);
    Entry* out = stream;
    u32 n_rows = 0, longest_row = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      Entry* const start = out;
      for (const Item item : rows[row]) {
        const Entry index = index_of[item];
        *out = index;
        out += index != kDropped;
      }
      if (weighted) weights[n_rows] = data.weight(row);
      const bool has_items = out != start;
      longest_row = std::max(longest_row, static_cast<u32>(out - start));
      *out = static_cast<Entry>(root.size);
      out += has_items;
      n_rows += has_items;
      space_.ticker.tick(1 + rows[row].size());
    }
    const std::span<Entry> entries(stream, out);
    if (suits_columns(root, n_rows, entries.size()))
      return to_columns(entries, n_rows, weights, root);
    if (!kTracksPassed) sort_rows(entries, static_cast<Entry>(root.size));
    index_lists(entries, n_rows, weights, longest_row, root);
  }

  bool project(const Database& db, u32 item, Database& child) {
    const u32 first = db.lists.item_starts[item], n_rows = db.lists.item_starts[item + 1] - first;
    const Count* const weights = db.lists.weights ? db.lists.weights + first : nullptr;
    std::span<Entry> stream = gather(db, {db.lists.occurrences + first, n_rows});
    space_.ticker.tick(16 + stream.size());
    const bool alive = weights ? select(db, item, stream, weights, weighted_counts_, child)
                       : n_rows <= UINT8_MAX
                           ? select(db, item, stream, weights, small_counts_, child)
                           : select(db, item, stream, weights, counts_, child);
    if (!alive || !needs_rows(child) || !space_.builds_rows) return alive;

    stream = rename(db, stream, child);
    const u32 rows = weights || n_rows <= 64 ? n_rows : drop_empty_rows(stream, n_rows, child.size);
    if (suits_columns(child, rows, stream.size())) {
      to_columns(stream, rows, weights, child);
    } else {
      Entry* const entries = space_.arena.template allocate<Entry>(stream.size() + kSpare);
      std::ranges::copy(stream, entries);
      index_lists({entries, stream.size()}, rows, weights, db.lists.longest_row, child);
    }
    return true;
  }

  /// Where rows descend, a twin stands just before the item.
  static bool has_twin_above(const Lists& lists, u32 item) {
    const u32 *const starts = lists.item_starts + item, *const rows = lists.occurrences;
    return std::equal(rows + starts[0], rows + starts[1], rows + starts[1], rows + starts[2],
                      [](u32 own, u32 twin) { return own == twin + !kTracksPassed; });
  }

 private:
  static constexpr bool kTracksPassed = Workspace<purpose>::kTracksPassed;
  static constexpr u32 kWidth = kLanes<Entry>;

  static size_t sum_of_counts(const Database& db) {
    return std::accumulate(db.counts, db.counts + db.size, Count{0});
  }

  bool suits_columns(const Database& db, size_t rows, size_t entries) const {
    return prefers_columns(db.size, rows, entries, kTracksPassed ? 1 : 0.5, space_.vector_words);
  }

  /// Fills a word for every item of the data, which takes no test, and copies out those wanted.
  void load_columns(const SetList& rows, size_t n_items, std::span<const Item> items,
                    Database& root) {
    const u32 n_words = ceil_div(rows.size(), 64);
    u64* const columns = start_columns(space_, root, n_words, nullptr);
    in_parallel(n_words, {rows.items.size() / 2, n_items}, space_.budget,
                [&](size_t word, size_t end) {
                  Buffer<u64> word_of(space_.budget, n_items, 0);
                  u64* const words = word_of.data();
                  for (Ticker ticker(space_.budget); word < end; ++word) {
                    const size_t first = 64 * word, last = std::min(first + 64, rows.size());
                    for (size_t row = first; row < last; ++row)
#pragma GCC unroll 4
                      for (const Item item : rows[row]) words[item] |= u64{1} << row % 64;
                    u64* const bits = columns + word * root.columns.stride;
                    for (size_t i = 0; i < items.size(); ++i)
                      bits[i] = std::exchange(words[items[i]], 0);
                    ticker.tick(items.size() + rows.offsets[last] - rows.offsets[first]);
                  }
                });
  }

  std::span<Entry> gather(const Database& db, std::span<const u32> occurrences) {
    constexpr size_t kAhead = 16;
    constexpr u32 kStep = std::max<u32>(kWidth, kTracksPassed ? 32 : 16);  // most rows, whole
    const auto* const entries = static_cast<const Entry*>(db.lists.entries);
    const Vec<Entry> row_end = splat(static_cast<Entry>(db.size));
    const size_t room = db.lists.longest_row + kSpare;
    // In locals, since a vector store could be to any member.
    stream_.ensure(room);
    Entry *first = stream_.data(), *to = first;
    const Entry* last_with_room = first + stream_.size() - room;
    for (size_t i = 0; i < occurrences.size(); ++i) {
      if (to > last_with_room) [[unlikely]] {
        const auto length = static_cast<size_t>(to - first);
        stream_.ensure(length + room);
        first = stream_.data(), to = first + length, last_with_room = first + stream_.size() - room;
      }
      const Entry* const later = entries + occurrences.data()[i + kAhead];
      __builtin_prefetch(later), __builtin_prefetch(later + kStep - 1);
      for (const Entry* from = entries + occurrences[i];; from += kStep, to += kStep) {
        u64 ends = 0;
        for (u32 lane = 0; lane < kStep; lane += kWidth) {
          const Vec<Entry> part = load(from + lane);
          store(to + lane, part);
          ends |= equal<Entry>(part, row_end) << lane;
        }
        if (!ends) continue;
        to += lowest_bit(ends) + 1;
        break;
      }
    }
    return {first, to};
  }

  /// Counts the stream and chooses the child's items. `tally` is all zeros before and after.
  template <class Number>
  bool select(const Database& db, u32 item, std::span<const Entry> stream, const Count* weights,
              Buffer<Number>& tally, Database& child) {
    // A cursor goes on after an exception, which may have come before the tally was cleared.
    if (std::exchange(tally_in_use_, true))
      small_counts_ = Buffer<u8>(space_.budget), counts_ = Buffer<u32>(space_.budget),
      weighted_counts_ = Buffer<Count>(space_.budget);
    if (tally.size() <= db.size + kSpare) tally = {space_.budget, db.size + kSpare + 1, 0};
    Number* const counts = tally.data();
    if constexpr (std::is_same_v<Number, Count>) {
      for (const Entry entry : stream) {
        counts[entry] += *weights;
        weights += entry == db.size;
      }
    } else {
#pragma GCC unroll 4
      for (const Entry entry : stream) ++counts[entry];
    }
    counts[db.size] = 0;

    const u32 range = space_.range_under(db, item);
    const bool sweep = prefers_sweep(range, kLanes<Number>, stream.size(), true);
    const u32 frequent = sweep ? space_.find_frequent(counts, range) : frequent_in(stream, counts);
    const bool alive = space_.classify(db, item, counts, frequent, child);
    if (prefers_sweep(range, kLanes<Number>, stream.size(), false)) {
      std::fill_n(counts, range, 0);
    } else {
      for (const Entry entry : stream) counts[entry] = 0;
    }
    tally_in_use_ = false;
    return alive;
  }

  /// Like Workspace::find_frequent, for a stream much shorter than the range of items.
  template <class Number>
  u32 frequent_in(std::span<const Entry> stream, const Number* counts) {
    space_.kept.ensure(stream.size() + kSpare);
    u32 *const first = space_.kept.data(), *last = first;
    for (const Entry entry : stream) {
      *last = entry;
      last += counts[entry] >= space_.min_count;
    }
    std::sort(first, last);
    return static_cast<u32>(std::unique(first, last) - first);
  }

  /// Rewrites the stream in the child's indices, without the items that it dropped.
  std::span<Entry> rename(const Database& db, std::span<Entry> stream, const Database& child) {
    if (renamed_.size() <= db.size) renamed_ = {space_.budget, db.size + size_t{1}, kDropped};
    Entry* const renamed = renamed_.data();
    const u32* const kept = space_.kept.data();
    for (u32 i = 0; i < child.size; ++i) renamed[kept[i]] = static_cast<Entry>(i);
    renamed[db.size] = static_cast<Entry>(child.size);
#if ZDD_SIMD_LEVEL > 0
    if (prefers_sifting_first(child.size)) {
      Residues wanted;
      for (u32 i = 0; i < child.size; ++i) wanted.add(kept[i]);
      wanted.add(db.size);
      stream =
          keep_lanes(stream, [&](Vec<Entry> part) { return wanted.lanes_within<Entry>(part); });
    }
#endif
#pragma GCC unroll 8
    for (Entry& entry : stream) entry = renamed[entry];
    stream =
        keep_lanes(stream, [](Vec<Entry> part) { return ~equal<Entry>(part, splat(kDropped)); });
    for (u32 i = 0; i < child.size; ++i) renamed[kept[i]] = kDropped;
    renamed[db.size] = kDropped;
    return stream;
  }

  /// Closes a stream up to the entries that `lanes_of` each vector chooses.
  static std::span<Entry> keep_lanes(std::span<Entry> stream, auto lanes_of) {
    Entry* out = stream.data();
    for (size_t at = 0; at < stream.size(); at += kWidth) {
      const Vec<Entry> part = load(stream.data() + at);
      const u64 keep = lanes_of(part) & low_bits(std::min<size_t>(kWidth, stream.size() - at));
      store_chosen(out, part, keep);
      out += popcount(keep);
    }
    return {stream.data(), out};
  }

  /// Returns the number of the `rows` that are left.
  static u32 drop_empty_rows(std::span<Entry>& stream, u32 rows, u32 row_end) {
    const size_t before = stream.size();
    stream = keep_lanes(stream, [&, follows_end = u64{1}](Vec<Entry> part) mutable {
      const u64 ends = equal<Entry>(part, splat(static_cast<Entry>(row_end)));
      return ~(ends & (ends << 1 | std::exchange(follows_end, ends >> (kWidth - 1))));
    });
    return rows - static_cast<u32>(before - stream.size());
  }

  /// Sorts each row descending. In a short row, an entry's place is the number of greater ones.
  void sort_rows(std::span<Entry> stream, Entry row_end) {
    constexpr u32 kShort = 64;
    for (Entry *row = stream.data(), *const end = row + stream.size(); row != end;) {
      u32 length = 0;
      u64 ends = 0;
      for (; !(ends = equal<Entry>(load(row + length), splat(row_end))); length += kWidth) {
      }
      length += lowest_bit(ends);
      space_.ticker.tick(2 * length);
      if (length <= kWidth) {
        const Vec<Entry> all = load(row);
        Entry copy[kWidth];
        store(copy, all);
        for (u32 i = 0; i < length; ++i)
          row[popcount(at_least<Entry>(all, splat(copy[i])) & low_bits(length)) - 1] = copy[i];
      } else if (length <= kShort) {
        Entry copy[kShort];
        std::memcpy(copy, row, sizeof copy);
        for (u32 i = 0; i < length; ++i) {
          u64 not_less = 0;
          for (u32 lane = 0; lane < length; lane += kWidth)
            not_less |= at_least<Entry>(load(copy + lane), splat(copy[i])) << lane;
          row[popcount(not_less & low_bits(length)) - 1] = copy[i];
        }
      } else {
        std::sort(row, row + length, std::greater<Entry>());
      }
      row += length + 1;
    }
  }

  /// Makes `db` a list database over `entries`: one pass delivers every open item's occurrences.
  void index_lists(std::span<const Entry> entries, u32 rows, const Count* row_weights,
                   u32 longest_row, Database& db) {
    const std::span<const Entry> open = kTracksPassed ? without_passed(entries, rows, db) : entries;
    const u32 row_end = db.open;
    // Filling moves each item's cursor to the next item's start, so `cursors` is `starts` one place
    // up. A row's end has a cursor too, which stays on one spare occurrence.
    u32* const starts = space_.arena.template allocate_zeroed<u32>(db.open + size_t{3});
    u32* const cursors = starts + 1;
    if (row_weights) {
      for (const Entry entry : open) ++cursors[entry + 1];
    } else {
      std::copy_n(db.counts, db.open, cursors + 1);
    }
    std::partial_sum(cursors, cursors + db.open + 1, cursors);
    const size_t n_occurrences = open.size() - rows + 1;
    u32* const occurrences = space_.arena.template allocate<u32>(n_occurrences);
    Count* const weights =
        row_weights ? space_.arena.template allocate<Count>(n_occurrences) : nullptr;
    size_t rows_done = 0;
    space_.ticker.in_parts(open.size(), [&](size_t first, size_t last) {
      const u32* const row_starts = row_starts_.data();
      size_t row = rows_done;
      for (auto at = static_cast<u32>(first); at < last; ++at) {
        const u32 entry = open[at], slot = cursors[entry];
        cursors[entry] = slot + (entry != row_end);
        occurrences[slot] = kTracksPassed ? row_starts[row] : at + 1;
        if (weights) weights[slot] = row_weights[row];
        row += entry == row_end;
      }
      rows_done = row;
    });
    db.layout = sizeof(Entry) == 2 ? Layout::lists : Layout::wide_lists;
    db.lists = {entries.data(), starts, occurrences, weights, longest_row};
  }

  /// The rows with their open items alone, closed by the index past those. It notes where the whole
  /// ones start.
  std::span<const Entry> without_passed(std::span<const Entry> entries, u32 rows,
                                        const Database& db) {
    row_starts_.ensure(rows + size_t{kSpare});
    u32* start = row_starts_.data();
    *start++ = 0;
    const bool has_passed = db.open < db.size;
    if (has_passed) stream_.ensure(entries.size() + kSpare);
    Entry* out = stream_.data();
    const Vec<Entry> open_end = splat(static_cast<Entry>(db.open)),
                     row_end = splat(static_cast<Entry>(db.size));
    for (size_t at = 0; at < entries.size(); at += kWidth, space_.ticker.tick(4)) {
      const Vec<Entry> part = load(entries.data() + at);
      const u64 valid = low_bits(std::min<size_t>(kWidth, entries.size() - at)),
                ends = equal<Entry>(part, row_end) & valid;
      start = list_bits(ends, static_cast<u32>(at + 1), start);
      if (!has_passed) continue;
      const u64 keep = (~at_least<Entry>(part, open_end) & valid) | ends;
      store_chosen(out, part < open_end ? part : open_end, keep);
      out += popcount(keep);
    }
    return has_passed ? std::span<const Entry>(stream_.data(), out) : entries;
  }

  void to_columns(std::span<const Entry> stream, u32 rows, const Count* weights, Database& db) {
    if (weights) return to_weighted_columns(stream, {weights, rows}, db);
    u64* bits = start_columns(space_, db, ceil_div(rows, 64), nullptr);
    const size_t stride = db.columns.stride;
    const u32 row_end = db.size;
    for (const Entry *next = stream.data(), *const end = next + stream.size(); next != end;
         bits += stride) {
      const Entry* const first = next;
      for (u64 row = 1; row && next != end; ++next) {
        const u32 entry = *next;
        bits[entry] |= row;
        row <<= entry == row_end;
      }
      space_.ticker.tick(static_cast<size_t>(next - first));
    }
  }

  void to_weighted_columns(std::span<const Entry> stream, std::span<const Count> weights,
                           Database& db) {
    size_t next_bit[64] = {};  // for the rows of each power of two
    for (const Count weight : weights)
      for (u64 left = weight; left; left &= left - 1) ++next_bit[lowest_bit(left)];
    u32 words = 0;
    for (const size_t rows : next_bit) words += ceil_div(rows, 64);
    // Light rows are simply repeated, which keeps the quicker unweighted kernels.
    const Count total = std::accumulate(weights.begin(), weights.end(), Count{0});
    const bool repeats = total <= 64 * Count{words + 1};
    u8* const shifts = repeats ? nullptr : space_.arena.template allocate<u8>(words);
    for (u32 shift = 0, word = 0; shift < 64 && shifts; ++shift) {
      const u32 used = ceil_div(std::exchange(next_bit[shift], size_t{word} * 64), 64);
      std::fill_n(shifts + word, used, static_cast<u8>(shift));
      word += used;
    }
    u64* const bits = start_columns(space_, db, repeats ? ceil_div(total, 64) : words, shifts);
    size_t next_repeat = 0;
    auto row = stream.begin();
    for (const Count weight : weights) {
      const auto end = std::find(row, stream.end(), static_cast<Entry>(db.size));
      for (u64 left = weight; left; left = repeats ? left - 1 : left & (left - 1)) {
        const size_t bit = repeats ? next_repeat++ : next_bit[lowest_bit(left)]++;
        for (const Entry entry : std::span(row, end))
          bits[bit / 64 * db.columns.stride + entry] |= u64{1} << bit % 64;
        space_.ticker.tick(static_cast<size_t>(end - row));
      }
      row = end + 1;
    }
  }

  Workspace<purpose>& space_;
  Buffer<Entry> stream_;
  Buffer<u32> row_starts_;
  Buffer<u8> small_counts_;  // a sweep takes four times as many of these at once
  Buffer<u32> counts_;
  Buffer<Count> weighted_counts_;
  bool tally_in_use_ = false;
  Buffer<Entry> renamed_;  // all kDropped between calls
};

}  // namespace ZDD_SIMD_NAMESPACE

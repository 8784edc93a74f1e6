// The counter of the search for the best rules. Each consequent has other hits, so the miner's
// kernels would lay out all rows again for each.
#pragma once

#include <bit>
#include <functional>
#include <numeric>

#include "rules/row_words.hpp"
#include "search/two_counts.hpp"

namespace zdd::detail {

/// Each level's rows as a list and, once some thread has needed it, as a bitmap.
class LevelRows {
 public:
  LevelRows(const Dataset& data, const Order& order, Budget& budget)
      : budget_(budget),
        n_words_(data.n_rows() / 64 + 1),
        starts_(order.height() + 3),
        rows_(budget),
        bitmaps_(order.height() + 1),
        owned_(order.height() + 1) {
    Ticker ticker(budget);
    for (const Item item : data.rows().items)
      starts_[order.level(item) + 2] += order.level(item) > 0, ticker.tick();
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.grow_to(starts_.back());
    for (Item row = 0; row < data.n_rows(); ticker.tick(4 + data.rows()[row++].size()))
      for (const Item item : data.rows()[row])
        if (const Level level = order.level(item)) rows_[starts_[level + 1]++] = row;
  }

  std::span<const Item> rows(Level level) const {
    return {rows_.data() + starts_[level], rows_.data() + starts_[level + 1]};
  }

  /// One thread's bitmap of a level for which there is no memory to spare.
  struct Scratch {
    Buffer<std::uint64_t> bits;
    Level level = 0;
  };

  const std::uint64_t* bitmap(Level level, Scratch& scratch, Ticker& ticker) {
    if (const std::uint64_t* known = bitmaps_[level].load(std::memory_order_acquire)) return known;
    if (scratch.level == level) return scratch.bits.data();
    const auto flip = [&](Buffer<std::uint64_t>& bits, Level own) {
      for (const Item row : rows(own)) bits[row / 64] ^= std::uint64_t{1} << row % 64;
      ticker.tick(rows(own).size());
    };
    if (kStress ? level % 2 : !budget_.can_spare(8 * n_words_)) {
      if (scratch.level == 0) scratch.bits = {budget_, n_words_, 0};
      flip(scratch.bits, std::exchange(scratch.level, level)), flip(scratch.bits, level);
      return scratch.bits.data();
    }
    Buffer<std::uint64_t> bits(budget_, n_words_, 0);
    flip(bits, level);
    const std::lock_guard lock(mutex_);
    if (!owned_[level]) bitmaps_[level] = owned_[level].emplace(std::move(bits)).data();
    return bitmaps_[level];
  }

 private:
  Budget& budget_;
  std::size_t n_words_;
  std::vector<std::size_t> starts_;
  Buffer<Item> rows_;
  std::mutex mutex_;
  std::vector<std::atomic<const std::uint64_t*>> bitmaps_;
  std::vector<std::optional<Buffer<std::uint64_t>>> owned_;
};

/// Counts in the rows themselves. An antecedent keeps only the words that have any of its rows.
class RowCounter {
 public:
  /// Whether a rule with at most these hits, and at least these misses, may be wanted.
  using MayPass = std::function<bool(Count hits, Count misses)>;

  RowCounter(const Dataset& data, const Order& order, LevelRows& by_level, MayPass may_pass,
             Budget& budget)
      : may_pass_(std::move(may_pass)),
        data_(data),
        order_(order),
        by_level_(by_level),
        consequents_{Buffer<std::uint64_t>(budget)},
        others_{Buffer<std::uint64_t>(budget)},
        words_(budget),
        misses_(budget),
        hits_(order.height() + 1),
        is_dense_(data.weights().empty() &&
                  16 * data.rows().items.size() > data.n_rows() * order.height()),
        ticker_(budget) {}

  void start(Level consequent) {
    consequent_ = consequent, ends_ = {0}, usable_.clear(), usable_ends_ = {0};
  }

  void enter(Level level) {
    std::size_t end = ends_.back();
    const std::size_t most = ends_.size() == 1 ? by_level_.rows(level).size() : words().size();
    words_.ensure(end + most);
    ticker_.tick(most);
    if (ends_.size() == 1) {
      if (const std::size_t n_words = data_.n_rows() / 64 + 1; most > n_words) {
        const std::uint64_t* bitmap = by_level_.bitmap(level, others_, ticker_);
        for (std::size_t index = 0; index < n_words; end += bitmap[index++] != 0)
          words_[end] = {bitmap[index], 0, index};
      } else {
        for (const Item row : by_level_.rows(level)) {
          if (end == 0 || words_[end - 1].index != row / 64) words_[end++] = {0, 0, row / 64};
          words_[end - 1].rows |= std::uint64_t{1} << row % 64;
        }
      }
      const std::uint64_t* hits = by_level_.bitmap(consequent_, consequents_, ticker_);
      for (RowWord& word : std::span(words_.data(), end)) word.hits = word.rows & hits[word.index];
    } else {
      const std::uint64_t* bitmap = by_level_.bitmap(level, others_, ticker_);
      for (const RowWord& word : words()) {
        words_[end] = {word.rows & bitmap[word.index], word.hits & bitmap[word.index], word.index};
        end += words_[end].rows != 0;
      }
    }
    ends_.push_back(end);
  }
  void leave() {
    ends_.pop_back();
    if (usable_ends_.size() > ends_.size() + 1)
      usable_ends_.pop_back(), usable_.resize(usable_ends_.back());
  }

  void extend(const auto& siblings, Count least, std::vector<Extension>& out) {
    if (siblings.empty()) {
      if (is_dense_) return extend_by_bitmaps(least, out);
      for (const Item row : by_level_.rows(consequent_)) tally(row);
      for (const Level level : touched_)
        if (hits_[level] >= least && level != consequent_)
          out.push_back({level, hits_[level], data_.item_counts()[order_.item(level)]});
      std::ranges::sort(out, {}, &Extension::level);
      return clear_tally();
    }
    if (is_dense_ && siblings.size() >= kFewestToBound && !may_lead_on(least)) return;
    // Where there are few hits, reading those rows shows which siblings are worth counting.
    const std::size_t row_length = data_.rows().items.size() / data_.n_rows() + 1;
    const bool is_tallied = !is_dense_ && n_hits() * row_length < siblings.size() * words().size();
    if (is_tallied) for_each_row(words(), &RowWord::hits, nullptr, [&](Item row) { tally(row); });
    for (const Extension& sibling : siblings) {
      if ((is_tallied ? hits_[sibling.level] : sibling.hits) < least) continue;
      const auto [hits, rows] = counts_within(by_level_.bitmap(sibling.level, others_, ticker_));
      if (hits >= least) out.push_back({sibling.level, hits, rows});
    }
    ticker_.tick(siblings.size());
    clear_tally();
  }

 private:
  /// With fewer siblings, the search below costs less than the bound.
  static constexpr std::size_t kFewestToBound = kStress ? 2 : 11;

  void extend_by_bitmaps(Count least, std::vector<Extension>& out) {
    enter(consequent_);
    for (Level level = 1; level <= order_.height(); ++level) {
      const Count rows = data_.item_counts()[order_.item(level)];
      if (rows < least || level == consequent_) continue;
      const Count hits = counts_within(by_level_.bitmap(level, others_, ticker_)).first;
      if (hits >= least) out.push_back({level, hits, rows});
    }
    leave();
    usable_ = out, usable_ends_ = {0, out.size()};
  }

  /// Whether any superset may be wanted, with higher items too: the trie needs the subsets of
  /// those. Of the items that a superset adds, take the one that alone leaves the fewest hits. The
  /// superset has no more than those, and it keeps the misses that hold every item that leaves as
  /// many.
  bool may_lead_on(Count least) {
    const std::size_t first = usable_.size();
    for (std::size_t at = usable_ends_.end()[-2]; at < first; ++at) {
      const Level level = usable_[at].level;
      if (usable_[at].hits < least) continue;
      const auto [hits, rows] = counts_within(by_level_.bitmap(level, others_, ticker_));
      if (hits >= least) usable_.push_back({level, hits, rows});
    }
    usable_ends_.push_back(usable_.size());
    const std::span own = std::span(usable_).subspan(first);
    std::ranges::sort(own, std::greater(), &Extension::hits);
    misses_.ensure(words().size());
    const std::span misses(misses_.data(), words().size());
    std::ranges::transform(words(), misses.begin(), [](RowWord word) {
      return RowWord{word.rows ^ word.hits, 0, word.index};
    });
    return std::ranges::any_of(own, [&](const Extension& item) {
      const std::uint64_t* bitmap = by_level_.bitmap(item.level, others_, ticker_);
      for (RowWord& word : misses) word.rows &= bitmap[word.index];
      return may_pass_(item.hits, count_within_(misses, bitmap).second);
    });
  }

  std::span<const RowWord> words() const {
    return {words_.data() + ends_.end()[-2], words_.data() + ends_.back()};
  }
  std::size_t n_hits() {
    return count_within_(words(), by_level_.bitmap(consequent_, consequents_, ticker_)).first;
  }

  template <class Visit>
  void for_each_row(std::span<const RowWord> words, std::uint64_t RowWord::* which,
                    const std::uint64_t* within, Visit visit) {
    for (const RowWord& word : words)
      for (std::uint64_t bits = word.*which & (within ? within[word.index] : UINT64_MAX); bits;
           bits &= bits - 1)
        visit(static_cast<Item>(64 * word.index + std::countr_zero(bits))), ticker_.tick();
  }

  std::pair<Count, Count> counts_within(const std::uint64_t* bitmap) {
    ticker_.tick(words().size());
    if (data_.weights().empty()) return count_within_(words(), bitmap);
    Count hits = 0, rows = 0;
    for_each_row(words(), &RowWord::hits, bitmap, [&](Item row) { hits += data_.weight(row); });
    for_each_row(words(), &RowWord::rows, bitmap, [&](Item row) { rows += data_.weight(row); });
    return {hits, rows};
  }

  void tally(Item row) {
    const Count weight = data_.weight(row);
    ticker_.tick(data_.rows()[row].size());
    for (const Item item : data_.rows()[row])
      if (const Level level = order_.level(item); level > 0 && (hits_[level] += weight) == weight)
        touched_.push_back(level);
  }
  void clear_tally() {
    for (; !touched_.empty(); touched_.pop_back()) hits_[touched_.back()] = 0;
  }

  MayPass may_pass_;
  const Dataset& data_;
  const Order& order_;
  LevelRows& by_level_;
  decltype(&baseline::count_within) count_within_ = ZDD_DISPATCH(count_within);
  Level consequent_ = 0;
  LevelRows::Scratch consequents_, others_;
  Buffer<RowWord> words_, misses_;
  std::vector<std::size_t> ends_;  // of each antecedent's words, along the path
  std::vector<Count> hits_;        // by level
  bool is_dense_;                  // so that reading rows never pays
  std::vector<Level> touched_;
  // The items that leave enough hits, at the root and at each step that has asked `may_lead_on`.
  // Siblings only get fewer, so those are the first steps.
  std::vector<Extension> usable_;
  std::vector<std::size_t> usable_ends_;
  Ticker ticker_;
};

}  // namespace zdd::detail

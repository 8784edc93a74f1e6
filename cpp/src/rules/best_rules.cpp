// The best non-redundant rules of some rows, with no threshold but the one that they set
// themselves.
#include <bit>
#include <numeric>

#include "diagram/filter.hpp"
#include "rules/antecedents.hpp"
#include "rules/ranking.hpp"
#include "rules/row_words.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Each level's rows as a list and, once some thread has needed it, as a bitmap.
class Columns {
 public:
  Columns(const Dataset& data, const Order& order, Budget& budget)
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
  RowCounter(const Dataset& data, const Order& order, Columns& columns, Budget& budget)
      : data_(data),
        order_(order),
        columns_(columns),
        consequents_{Buffer<std::uint64_t>(budget)},
        others_{Buffer<std::uint64_t>(budget)},
        words_(budget),
        hits_(order.height() + 1),
        is_dense_(data.weights().empty() &&
                  16 * data.rows().items.size() > data.n_rows() * order.height()),
        ticker_(budget) {}

  void start(Level consequent) { consequent_ = consequent, ends_ = {0}; }

  void enter(Level level) {
    std::size_t end = ends_.back();
    const std::size_t most = ends_.size() == 1 ? columns_.rows(level).size() : words().size();
    words_.ensure(end + most);
    ticker_.tick(most);
    if (ends_.size() == 1) {
      if (const std::size_t n_words = data_.n_rows() / 64 + 1; most > n_words) {
        const std::uint64_t* bitmap = columns_.bitmap(level, others_, ticker_);
        for (std::size_t index = 0; index < n_words; end += bitmap[index++] != 0)
          words_[end] = {bitmap[index], 0, index};
      } else {
        for (const Item row : columns_.rows(level)) {
          if (end == 0 || words_[end - 1].index != row / 64) words_[end++] = {0, 0, row / 64};
          words_[end - 1].rows |= std::uint64_t{1} << row % 64;
        }
      }
      const std::uint64_t* hits = columns_.bitmap(consequent_, consequents_, ticker_);
      for (RowWord& word : std::span(words_.data(), end)) word.hits = word.rows & hits[word.index];
    } else {
      const std::uint64_t* bitmap = columns_.bitmap(level, others_, ticker_);
      for (const RowWord& word : words()) {
        words_[end] = {word.rows & bitmap[word.index], word.hits & bitmap[word.index], word.index};
        end += words_[end].rows != 0;
      }
    }
    ends_.push_back(end);
  }
  void leave() { ends_.pop_back(); }

  void extend(const auto& siblings, Count least, std::vector<Extension>& out) {
    if (siblings.empty()) {
      if (is_dense_) return extend_by_bitmaps(least, out);
      for (const Item row : columns_.rows(consequent_)) tally(row);
      for (const Level level : touched_)
        if (hits_[level] >= least && level != consequent_)
          out.push_back({level, hits_[level], data_.item_counts()[order_.item(level)]});
      std::ranges::sort(out, {}, &Extension::level);
      return clear_tally();
    }
    // Where there are few hits, reading those rows shows which siblings are worth counting.
    const std::size_t row_length = data_.rows().items.size() / data_.n_rows() + 1;
    const bool is_tallied = !is_dense_ && n_hits() * row_length < siblings.size() * words().size();
    if (is_tallied) for_each_row(words(), &RowWord::hits, nullptr, [&](Item row) { tally(row); });
    for (const Extension& sibling : siblings) {
      if ((is_tallied ? hits_[sibling.level] : sibling.hits) < least) continue;
      const auto [hits, rows] = counts_within(columns_.bitmap(sibling.level, others_, ticker_));
      if (hits >= least) out.push_back({sibling.level, hits, rows});
    }
    ticker_.tick(siblings.size());
    clear_tally();
  }

 private:
  void extend_by_bitmaps(Count least, std::vector<Extension>& out) {
    enter(consequent_);
    for (Level level = 1; level <= order_.height(); ++level) {
      const Count rows = data_.item_counts()[order_.item(level)];
      if (rows < least || level == consequent_) continue;
      const Count hits = counts_within(columns_.bitmap(level, others_, ticker_)).first;
      if (hits >= least) out.push_back({level, hits, rows});
    }
    leave();
  }

  std::span<const RowWord> words() const {
    return {words_.data() + ends_.end()[-2], words_.data() + ends_.back()};
  }
  std::size_t n_hits() {
    return count_within_(words(), columns_.bitmap(consequent_, consequents_, ticker_)).first;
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

  const Dataset& data_;
  const Order& order_;
  Columns& columns_;
  decltype(&baseline::count_within) count_within_ = ZDD_DISPATCH(count_within);
  Level consequent_ = 0;
  Columns::Scratch consequents_, others_;
  Buffer<RowWord> words_;
  std::vector<std::size_t> ends_;  // of each antecedent's words, along the path
  std::vector<Count> hits_;        // by level
  bool is_dense_;                  // so that reading rows never pays
  std::vector<Level> touched_;
  Ticker ticker_;
};

/// What the threads share. Each pass looks for longer antecedents.
struct Pass {
  Best best;
  std::size_t shortest = 1, longest = 0;
  std::vector<char> has_more;  ///< by level: whether that consequent may have longer ones
  std::mutex mutex = {};
};

/// One thread's view of the bar, as a boundary for its consequent.
class RisingSink {
 public:
  RisingSink(Pass& pass, Merit merit, Count min_count)
      : pass_(pass), merit_(std::move(merit)), min_count_(min_count) {}

  /// Returns whether there is anything left to find.
  bool aim_at(Level consequent, Count consequent_count) {
    has_more_ = &pass_.has_more[consequent];
    if (!std::exchange(*has_more_, false)) return false;
    const std::lock_guard lock(pass_.mutex);
    consequent_count_ = consequent_count;
    return catch_up(true), true;
  }
  Count least(std::size_t length) {
    if (length <= pass_.longest) return std::max(min_count_, boundary_.least_at(length));
    if (!*has_more_) *has_more_ = true;  // other threads use its cache line
    return UINT64_MAX;
  }
  bool wants(const Rule& rule, std::size_t length) {
    return length >= pass_.shortest && bar_.admits(merit_(rule), rule.count, length);
  }
  void found(const Rule& rule) {
    const double merit = merit_(rule);
    const std::lock_guard lock(pass_.mutex);
    if (pass_.best.bar().admits(merit, rule.count, rule.antecedent.size()))
      pass_.best.add(rule, merit);
    catch_up(false);
  }

 private:
  void catch_up(bool is_new_consequent) {
    const Bar& shared = pass_.best.bar();
    const bool rises = shared != bar_ && bar_.admits(shared.merit, shared.count, shared.length);
    if (rises) bar_ = shared;
    if (rises || is_new_consequent) boundary_ = Boundary::of(bar_, merit_, consequent_count_);
  }

  Pass& pass_;
  Merit merit_;
  Count min_count_, consequent_count_ = 0;
  char* has_more_ = nullptr;
  Bar bar_;
  Boundary boundary_;
};

/// The trie needs each set after its subsets, so a consequent is one thread's.
class Searcher final : public Worker {
 public:
  Searcher(Forest& forest, Share& share, const Dataset& data, const BestRuleOptions& options,
           Columns& columns, Pass& pass)
      : data_(data),
        order_(*forest.order()),
        share_(share),
        counter_(data, order_, columns, forest.budget()),
        sink_(pass, Merit(options.top.by, data.total_weight(), forest.budget()), options.min_count),
        goal_(data, order_, options.rules, sink_, forest.budget()),
        search_(counter_, goal_, forest, share) {}

  NodeId run() override {
    share_.for_each_branch(1, order_.height() + 1, [&](Level consequent) {
      if (sink_.aim_at(consequent, data_.item_counts()[order_.item(consequent)]) &&
          goal_.start(consequent))
        counter_.start(consequent), search_.run(false);
    });
    return kEmpty;
  }

 private:
  const Dataset& data_;
  const Order& order_;
  Share& share_;
  RowCounter counter_;
  RisingSink sink_;
  Antecedents<RisingSink> goal_;
  TwoCountSearch<RowCounter, Antecedents<RisingSink>> search_;
};

/// The rarest at the root.
SharedOrder order_of(const Dataset& data, const BestRuleOptions& options) {
  const std::vector<bool> allowed = allowed_items({.exclude = options.exclude}, data.n_items());
  std::vector<Item> items;
  for (Item item = 0; item < data.n_items(); ++item)
    if (allowed[item] && data.item_counts()[item] >= options.min_count) items.push_back(item);
  std::ranges::stable_sort(items, {}, [&](Item item) { return data.item_counts()[item]; });
  return std::make_shared<const Order>(std::move(items));
}

}  // namespace

Rules best_rules(const Dataset& data, const BestRuleOptions& options, const Limits& limits) {
  validate(options.rules);
  if (options.min_count == 0 || options.rules.max_consequent != 1 || options.top.per)
    throw std::invalid_argument(
        "the search needs a min_count of at least 1, a max_consequent of 1 and no per");
  Budget budget(limits);
  Apart apart(data, options.top, budget);
  Merit merit(options.top.by, data.total_weight(), budget);
  const SharedOrder order = order_of(data, options);
  Columns columns(data, *order, budget);
  const std::size_t longest = std::max<std::size_t>(options.max_length.value_or(SIZE_MAX), 1) - 1;

  const std::size_t depth = std::min<std::size_t>(order->height(), data.n_rows());

  // Short rules are found quickly, and the bar that they set spares most of the search for long
  // ones.
  const auto best = [&](std::uint64_t k) {
    Pass pass = {.best = Best(k, budget), .has_more = std::vector<char>(order->height() + 1, true)};
    for (pass.has_more[0] = false;
         pass.longest < longest && std::ranges::count(pass.has_more, true);) {
      pass.shortest = pass.longest + 1;
      pass.longest = std::min(longest, pass.longest < 4 ? std::max<std::size_t>(2 * pass.longest, 1)
                                                        : 4 * pass.longest);
      const auto make_worker = [&](Forest& forest, Share& share) {
        return std::make_unique<Searcher>(forest, share, data, options, columns, pass);
      };
      Forest unused(order, budget);
      Stats ignored;
      OnThreads().run({make_worker, recursion_bytes(2 * depth + 2)}, unused, ignored);
      pass.best.trim();
    }
    return pass.best.take();
  };
  const Rules like(no_members(order, {data, options.min_count, options.min_count}, budget),
                   options.rules);
  return like.listed(apart.among(best, merit), budget.limits());
}

}  // namespace zdd

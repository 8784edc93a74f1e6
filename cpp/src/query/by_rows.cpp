// With few rows and many items, closed and maximal sets are long and their diagram is huge, while
// the diagram of their row sets is small. This form keeps that one: a count is the weight of a
// path's rows, and a set is the items that the path's rows share.
#include <bit>
#include <mutex>
#include <numeric>
#include <thread>

#include "data/item_index.hpp"
#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/item_weights.hpp"
#include "query/parallel_listing.hpp"
#include "query/path_lister.hpp"
#include "query/search_again.hpp"
#include "runtime/growing.hpp"
#include "search/choices.hpp"

namespace zdd::detail {
namespace {

Count weight_of(std::span<const Item> rows, const Dataset& data) {
  if (data.weights().empty()) return rows.size();
  return std::transform_reduce(rows.begin(), rows.end(), Count{0}, std::plus(),
                               [&](Item row) { return data.weight(row); });
}

/// Guides a Walk over row sets, and knows the items that the rows on its path share.
class SharedItems {
 public:
  SharedItems(const Dataset& data, SharedOrder row_order)
      : data_(data),
        row_order_(std::move(row_order)),
        words_(data.n_items() / 64 + 1),
        items_of_row_(data.n_rows() * words_),
        parts_((data.n_rows() + 2) * words_),
        ends_{0, words_},
        items_(data.n_items()) {
    for (std::size_t row = 0; row < data.n_rows(); ++row)
      for (const Item item : data.rows()[row])
        items_of_row_[row * words_ + item / 64] |= std::uint64_t{1} << item % 64;
    for (std::size_t word = 0; word < words_; ++word) parts_[word] = {word, ~std::uint64_t{0}};
  }

  bool enter(Level level) {
    const std::uint64_t* const row = items_of_row_.data() + row_order_->item(level) * words_;
    std::size_t end = ends_.back();
    for (const Part part : shared()) {
      parts_[end] = {part.word, part.bits & row[part.word]};
      end += parts_[end].bits != 0;
    }
    ends_.push_back(end);
    return true;
  }
  void leave() { ends_.pop_back(); }

  std::span<const Item> items() {
    Item* out = items_.data();
    for (const Part part : shared())
      for (std::uint64_t left = part.bits; left; left &= left - 1)
        *out++ = static_cast<Item>(64 * part.word) + static_cast<Item>(std::countr_zero(left));
    return {items_.data(), out};
  }
  std::size_t size() const {
    std::size_t items = 0;
    for (const Part part : shared()) items += count_bits(part.bits);
    return items;
  }
  Pattern pattern(const Walk& walk) { return {items(), weight_of(walk.items(), data_)}; }

 private:
  /// A non-zero word of an item bitmap.
  struct Part {
    std::size_t word;
    std::uint64_t bits;
  };

  std::span<const Part> shared() const {
    return {parts_.data() + ends_.end()[-2], parts_.data() + ends_.back()};
  }

  const Dataset& data_;
  SharedOrder row_order_;
  std::size_t words_;
  std::vector<std::uint64_t> items_of_row_;
  std::vector<Part> parts_;        // a bitmap for each prefix of the path
  std::vector<std::size_t> ends_;  // of each, after a 0
  std::vector<Item> items_;
};

class ByRows final : public Result {
 public:
  ByRows(Family row_sets, Origin origin, SharedOrder item_order)
      : Result(std::move(row_sets), std::move(origin)), item_order_(std::move(item_order)) {}

  /// Converts once. The listing is kept, so that positions do not change.
  const Result& over_items(Budget& budget) const override try {
    std::unique_lock lock(converting_, std::defer_lock);
    for (; !lock.try_lock(); budget.check())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (!converted_) converted_ = ranked(list_all(budget), item_order_, origin, budget);
    return *converted_;
  } catch (const MemoryLimitError& error) {
    throw MemoryLimitError("these " + paths.size().to_string() +
                           " sets are held by their rows, and to hold them by their items " +
                           error.what() + ". Filter them by item or count first, or take a sample");
  }

  SharedResult part(const Family& some, Origin origin, Budget&) const override {
    return by_rows(some, std::move(origin), item_order_);
  }
  std::optional<Family> as_own_paths(const Result& other, bool needs_all,
                                     Budget& budget) const override {
    if (dynamic_cast<const ByRows*>(&other)) return other.paths;
    if (other.paths.size(budget.limits()) > paths.size(budget.limits())) return std::nullopt;
    const SharedResult closed =
        other.occurring(budget)->only(Target::closed, budget)->filter({.min_length = 1}, 0, budget);
    if (needs_all && closed->paths.size(budget.limits()) != other.paths.size(budget.limits()))
      return std::nullopt;
    const SetList rows = rows_of(*closed, budget);
    return Family(
        derive(diagram().order, budget, [&](Forest& forest) { return forest.build(rows); }));
  }
  const SharedOrder& item_order() const override { return item_order_; }
  Stored stored() const override { return {Stored::Form::by_rows, item_order_.get()}; }

  std::unique_ptr<Lister> lister(Budget& budget) const override {
    return std::make_unique<PathLister<SharedItems>>(diagram(), budget, origin.data,
                                                     diagram().order);
  }
  /// A set of rows says little of how many items they share, and most share few.
  std::size_t longest(Budget&) const override { return origin.data.n_items() / 4; }

  bool contains(std::span<const Item> items) const override {
    const std::vector<Item> rows = rows_with(items);
    if (!paths.contains(rows)) return false;
    SharedItems closure(origin.data, diagram().order);
    for (const Item row : rows) closure.enter(diagram().order->level(row));
    std::vector<Item> sorted(items.begin(), items.end());
    std::ranges::sort(sorted);
    return std::ranges::includes(sorted, closure.items());
  }

  std::map<std::size_t, Natural> by_length(Budget& budget) const override {
    return tally<std::size_t>(budget, [](auto& sizes, auto items) { ++sizes[items.size()]; });
  }
  std::map<Item, Natural> by_item(Budget& budget) const override {
    return tally<Item>(budget, [](auto& sizes, auto items) {
      for (const Item item : items) ++sizes[item];
    });
  }
  std::map<Count, Natural> by_count(Budget& budget) const override {
    if (!origin.data.weights().empty())
      return sizes_by_weight(diagram(), origin.data.weights(), budget);
    const auto sizes = sizes_by_length(diagram(), budget);
    return {sizes.begin(), sizes.end()};
  }

  SharedResult filter(const Constraints& constraints, Count least, Budget& budget) const override {
    const Constraints on_rows = {.min_length = 0, .within = rows_with(constraints.include)};
    const std::vector<bool> allowed = allowed_items(constraints, origin.data.n_items());
    std::vector<Item> barred;
    for (Item item = 0; item < allowed.size(); ++item)
      if (!allowed[item]) barred.push_back(item);
    // A closed set has an item exactly if its rows lie within the item's.
    const Family rows(derive(diagram().order, budget, [&](Forest& forest) {
      return not_subsets(
          forest, reaching_count(forest, constrain(forest, diagram(), on_rows), origin.data, least),
          forest.build(transposed(origin.data, barred, budget)));
    }));
    const bool has_lengths = constraints.min_length > 1 || constraints.max_length;
    return part(has_lengths ? of_lengths(*rows.diagram(), constraints, budget) : rows, origin,
                budget);
  }

  SharedResult only(Target target, Budget& budget) const override {
    if (target == Target::closed) return shared_from_this();
    if (target != Target::maximal) return over_items(budget).only(target, budget);
    // A closed set that can spare no row is maximal. Any other is if no further item has enough.
    const std::span weights = origin.data.weights();
    const Count can_spare = origin.min_count + (weights.empty() ? 1 : std::ranges::min(weights));
    const auto maximal = [&](Forest& forest, NodeId all) {
      const NodeId ample = reaching_count(forest, all, origin.data, can_spare);
      const NodeId just = subtract(forest, all, ample);
      const NodeId others = not_supersets(forest, minimal(forest, ample), just);
      return unite(forest, just, forest.build(inextensible(*forest.freeze(others), budget)));
    };
    return part(Family(derive(diagram(), budget.limits(), maximal)), origin, budget);
  }

  /// Narrows by count first, so that little is converted.
  SharedResult top(std::uint64_t k, Budget& budget) const override {
    // Counts near the total are the cheapest to try, so it comes down from there, and then bisects
    // until few more than `k` are left. Fewer than that reach `high`.
    Count low = origin.least_count, high = origin.data.total_weight() + 1;
    SharedResult enough = shared_from_this();
    const auto is_few = [&] {
      return enough->paths.size(budget.limits()) <= Natural(4 * std::min(k, UINT64_MAX / 4));
    };
    for (const Count step = 1 + high / 16; low + 1 < high && !is_few();) {
      const Count least = high - std::min(step, (high - low) / 2);
      const SharedResult reaching = filter({}, least, budget);
      if (reaching->paths.size(budget.limits()) < Natural(k)) {
        high = least;
      } else {
        low = least, enough = reaching;
      }
    }
    return enough->over_items(budget).top(k, budget);
  }

 private:
  std::vector<Item> rows_with(std::span<const Item> items) const {
    const std::vector<std::size_t> rows = origin.data.rows_with(items);
    return {rows.begin(), rows.end()};
  }

  SetList rows_of(const Result& sets, Budget& budget) const {
    return covering_rows(origin.data, sets.list_all(budget).sets, budget.limits());
  }

  /// The row sets that share so many items. More rows share fewer.
  Family of_lengths(const Diagram& row_sets, const Constraints& lengths, Budget& budget) const {
    if (lengths.max_length && prefers_short_sets(origin.data.n_items(), *lengths.max_length,
                                                 family_size(row_sets, budget))) {
      const Family closed(derive(item_order_, budget, [&](Forest& forest) {
        return search_again(origin.data, Target::closed, origin.least_count,
                            {lengths.min_length, lengths.max_length}, forest);
      }));
      return Family(derive(row_sets, budget.limits(), [&](Forest& forest, NodeId own) {
        return apply(forest, SetOperation::intersect, own,
                     forest.build(rows_of(*by_items(closed, origin), budget)));
      }));
    }
    SharedItems shared(origin.data, row_sets.order);
    return Family(derive(row_sets.order, budget, [&](Forest& forest) {
      const auto copy = [&](auto& self, NodeId f, std::size_t length) -> NodeId {
        if (f <= kUnit) return length <= lengths.max_length.value_or(SIZE_MAX) ? f : kEmpty;
        forest.tick();
        const Node n = row_sets[f];
        shared.enter(n.level);
        const std::size_t shorter = shared.size();
        const NodeId hi = shorter >= lengths.min_length ? self(self, n.hi, shorter) : kEmpty;
        shared.leave();
        return forest.make(n.level, hi, self(self, n.lo, length));
      };
      return copy(copy, row_sets.root, SIZE_MAX);
    }));
  }

  /// The row sets in which each item is in all rows, or in too few for the threshold.
  SetList inextensible(const Diagram& row_sets, Budget& budget) const {
    const std::size_t words = origin.data.n_rows() / 64 + 1;
    std::vector<std::uint64_t> rows_of_items(origin.data.n_items() * words), rows(words);
    for (std::size_t row = 0; row < origin.data.n_rows(); ++row)
      for (const Item item : origin.data.rows()[row])
        rows_of_items[item * words + row / 64] |= std::uint64_t{1} << row % 64;
    SetList kept;
    Ticker ticker(budget);
    for (Walk walk(row_sets); walk.next(); ticker.tick(rows_of_items.size())) {
      std::ranges::fill(rows, 0);
      for (const Item row : walk.items()) rows[row / 64] |= std::uint64_t{1} << row % 64;
      const Count own = weight_of(walk.items(), origin.data);
      bool is_extended = false;
      for (std::size_t first = 0; first < rows_of_items.size() && !is_extended; first += words) {
        Count count = 0;
        for (std::size_t w = 0; w < words; ++w) {
          std::uint64_t both = rows[w] & rows_of_items[first + w];
          if (origin.data.weights().empty()) count += count_bits(std::exchange(both, 0));
          for (; both; both &= both - 1)
            count += origin.data.weight(64 * w + std::countr_zero(both));
        }
        is_extended = count >= origin.min_count && count < own;
      }
      if (!is_extended) append(kept, walk.items(), budget);
    }
    return kept;
  }

  /// `add(sizes, items)` counts a set under keys up to the number of items.
  template <class Key, class Add>
  std::map<Key, Natural> tally(Budget& budget, Add add) const {
    using Sizes = std::vector<std::uint64_t>;
    std::map<Key, Natural> total;
    list_in_parts<Sizes>(
        *this, budget,
        [&](Sizes& part, Pattern pattern) {
          part.resize(origin.data.n_items() + 1);
          add(part, pattern.items);
        },
        [&](Sizes& part) {
          for (Key key = 0; key < part.size(); ++key)
            if (part[key] > 0) total[key] += std::exchange(part[key], 0);
        });
    return total;
  }

  SharedOrder item_order_;
  mutable std::mutex converting_;
  mutable SharedResult converted_;
};

}  // namespace

SharedResult by_rows(Family row_sets, Origin origin, SharedOrder item_order) {
  return std::make_shared<ByRows>(std::move(row_sets), std::move(origin), std::move(item_order));
}

NodeId reaching_count(Forest& forest, NodeId row_sets, const Dataset& data, Count least) {
  return data.weights().empty() ? constrain(forest, row_sets, {.min_length = least})
                                : weighing_at_least(forest, row_sets, data.weights(), least);
}

SetList transposed(const Dataset& data, std::span<const Item> items, Budget& budget) {
  SetList singles;
  for (const Item item : items) singles.push_back({&item, 1});
  return covering_rows(data, singles, budget.limits());
}

}  // namespace zdd::detail

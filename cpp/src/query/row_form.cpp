#include "query/row_form.hpp"

#include <bit>
#include <thread>

#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"

namespace zdd::detail {

SetList transposed(const Dataset& data, std::span<const Item> items) {
  SetList singles;
  for (const Item item : items) singles.push_back({&item, 1});
  return covering_rows(data, singles);
}

const Patterns& over_items(const Patterns& patterns, const Limits& limits) {
  const Result& result = patterns.result();
  if (!result.row_form) return patterns;
  Budget budget(limits);
  std::unique_lock lock(result.row_form->converting, std::defer_lock);
  for (; !lock.try_lock(); budget.check())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!result.row_form->converted) {
    try {
      // The listing is kept, so that positions do not change.
      Batch listed = list_all(patterns, budget);
      const Charge charge(budget, listed.capacity_bytes());
      result.row_form->converted = share(result.part(std::move(listed), budget));
    } catch (const MemoryLimitError& error) {
      throw MemoryLimitError("these " + patterns.size().to_string() +
                             " sets are held by their rows, and to hold them by their items " +
                             error.what() +
                             ". Filter them by item or count first, or take a sample");
    }
  }
  return *result.row_form->converted;
}

std::optional<Result> filter_row_sets(const Result& result, const Constraints& constraints,
                                      Count least_count, const Limits& limits) {
  if (constraints.min_length > 1 || constraints.max_length) return std::nullopt;
  const Dataset& data = result.data;
  Constraints on_rows = {.min_length = least_count, .within = std::vector<Item>()};
  for (const std::size_t row : data.rows_with(constraints.include))
    on_rows.within->push_back(static_cast<Item>(row));
  const std::vector<bool> allowed = allowed_items(constraints, data.n_items());
  std::vector<Item> barred;
  for (Item item = 0; item < allowed.size(); ++item)
    if (!allowed[item]) barred.push_back(item);
  // A closed set has an item exactly if its rows lie within the item's.
  const Diagram& row_sets = *result.family.diagram();
  Budget budget(limits);
  return result.part(Family(derive(row_sets.order, budget, [&](Forest& forest) {
    return not_subsets(forest, constrain(forest, row_sets, on_rows),
                       forest.build(transposed(data, barred)));
  })));
}

bool row_sets_contain(const Result& result, std::span<const Item> items) {
  const std::vector<std::size_t> found = result.data.rows_with(items);
  const std::vector<Item> rows(found.begin(), found.end());
  if (!result.family.contains(rows)) return false;
  const SharedOrder& row_order = result.family.diagram()->order;
  SharedItems closure(result.data, row_order);
  for (const Item row : rows) closure.enter(row_order->level(row));
  std::vector<Item> sorted(items.begin(), items.end());
  std::ranges::sort(sorted);
  return std::ranges::includes(sorted, closure.items());
}

SharedItems::SharedItems(const Dataset& data, SharedOrder row_order)
    : row_order_(std::move(row_order)),
      words_(data.n_items() / 64 + 1),
      items_of_row_(data.n_rows() * words_),
      parts_((data.n_rows() + 2) * words_),
      items_(data.n_items()) {
  for (std::size_t row = 0; row < data.n_rows(); ++row)
    for (const Item item : data.rows()[row])
      items_of_row_[row * words_ + item / 64] |= std::uint64_t{1} << item % 64;
  for (std::size_t word = 0; word < words_; ++word) parts_[word] = {word, ~std::uint64_t{0}};
  ends_ = {0, words_};
}

bool SharedItems::enter(Level level) {
  const std::uint64_t* const row = items_of_row_.data() + row_order_->item(level) * words_;
  std::size_t end = ends_.back();
  for (const Part part : std::span(parts_.data() + ends_.end()[-2], parts_.data() + ends_.back())) {
    parts_[end] = {part.word, part.bits & row[part.word]};
    end += parts_[end].bits != 0;
  }
  ends_.push_back(end);
  return true;
}

std::span<const Item> SharedItems::items() {
  Item* out = items_.data();
  for (const Part part : std::span(parts_.data() + ends_.end()[-2], parts_.data() + ends_.back()))
    for (std::uint64_t left = part.bits; left; left &= left - 1)
      *out++ = static_cast<Item>(64 * part.word + static_cast<std::size_t>(std::countr_zero(left)));
  return {items_.data(), out};
}

}  // namespace zdd::detail

// With few rows and many items, closed and maximal sets are long and their diagram is huge, while
// the diagram of their row sets is small. This second form answers sizes, positions, listing, and
// filters by item and count itself. Anything else converts it, once.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "diagram/order.hpp"
#include "query/result.hpp"

namespace zdd::detail {

/// What a Result holds beside a `family` whose items are rows.
struct RowForm {
  static constexpr std::size_t kMostRows = 64;

  explicit RowForm(SharedOrder item_order) : item_order(std::move(item_order)) {}

  SharedOrder item_order;
  std::mutex converting;
  std::optional<Patterns> converted;
};

/// Each of `items` as the set of its rows.
SetList transposed(const Dataset& data, std::span<const Item> items);

/// The same patterns with a diagram over items. It lives as long as they do.
const Patterns& over_items(const Patterns& patterns, const Limits& limits);

/// Nothing if that takes the diagram over items.
std::optional<Result> filter_row_sets(const Result& result, const Constraints& constraints,
                                      Count least_count, const Limits& limits);

bool row_sets_contain(const Result& result, std::span<const Item> items);

/// Guides a Walk over row sets, and knows the items that the rows on its path share.
class SharedItems {
 public:
  SharedItems(const Dataset& data, SharedOrder row_order);

  bool enter(Level level);
  void leave() { ends_.pop_back(); }
  std::span<const Item> items();

 private:
  /// A non-zero word of an item bitmap.
  struct Part {
    std::size_t word;
    std::uint64_t bits;
  };

  SharedOrder row_order_;
  std::size_t words_;
  std::vector<std::uint64_t> items_of_row_;
  std::vector<Part> parts_;        // a bitmap for each prefix of the path
  std::vector<std::size_t> ends_;  // of each, after a 0
  std::vector<Item> items_;
};

}  // namespace zdd::detail

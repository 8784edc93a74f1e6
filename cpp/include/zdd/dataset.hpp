#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "zdd/limits.hpp"
#include "zdd/types.hpp"

namespace zdd {

/// Sets laid end to end: set `i` is `items[offsets[i]]` up to `items[offsets[i + 1]]`.
struct SetList {
  std::vector<std::uint64_t> offsets = {0};
  std::vector<Item> items = {};

  static SetList from(const std::vector<std::vector<Item>>& sets) {
    SetList list;
    for (const auto& set : sets) list.push_back(set);
    return list;
  }
  bool operator==(const SetList&) const = default;
  std::size_t capacity_bytes() const {
    return offsets.capacity() * sizeof offsets[0] + items.capacity() * sizeof(Item);
  }
  std::size_t size() const { return offsets.size() - 1; }
  std::span<const Item> operator[](std::size_t i) const {
    return {items.data() + offsets[i], items.data() + offsets[i + 1]};
  }
  void push_back(std::span<const Item> set) {
    items.insert(items.end(), set.begin(), set.end());
    offsets.push_back(items.size());
  }
};

/// Immutable weighted rows of items. Copies share their storage.
class Dataset {
 public:
  /// The most rows plus entries that a dataset may have.
  static constexpr std::uint64_t kMaxEntries = 4'000'000'000;
  /// The greatest total weight.
  static constexpr Count kMaxWeight = (Count{1} << 63) - 1;

  /// Rows of codes, in any order within a row; a repeated item counts once. `weights` is empty or
  /// has a positive number for each row. `labels` is empty or has a number for each code.
  explicit Dataset(SetList rows, std::vector<Count> weights = {},
                   std::vector<std::uint64_t> labels = {}, const Limits& limits = {});
  explicit Dataset(const std::vector<std::vector<Item>>& rows, std::vector<Count> weights = {});

  std::size_t n_rows() const { return rows().size(); }
  std::size_t n_items() const { return item_counts().size(); }
  Count total_weight() const { return storage_->total_weight; }
  /// Each row's codes, ascending.
  const SetList& rows() const { return storage_->rows; }
  /// Empty when every row weighs 1.
  std::span<const Count> weights() const { return storage_->weights; }
  Count weight(std::size_t row) const { return weights().empty() ? 1 : weights()[row]; }
  /// The count of each single item, by code.
  std::span<const Count> item_counts() const { return storage_->item_counts; }
  /// The number that the file gave this item; the code itself where there are no labels.
  std::uint64_t label(Item code) const;

  /// The same rows and weights, in the same order.
  bool operator==(const Dataset& other) const;

  /// The positions of the rows that hold all of `items`.
  std::vector<std::size_t> rows_with(std::span<const Item> items) const;
  bool holds(std::size_t row, std::span<const Item> items) const;
  /// The rows at these positions, with their weights and the same codes.
  Dataset take(std::span<const std::size_t> positions, const Limits& limits = {}) const;
  /// The total weight of the rows that hold `items`.
  Count count(std::span<const Item> items) const;
  /// The least count whose quotient by the total weight, as a double, is at least `support`.
  Count count_for_support(double support) const;

 private:
  struct Storage {
    SetList rows;
    std::vector<Count> weights;
    std::vector<std::uint64_t> labels;
    std::vector<Count> item_counts = {};
    Count total_weight = 0;
    std::shared_ptr<const void> holding = {};
  };
  std::shared_ptr<const Storage> storage_;
};

/// The order of a diagram's items, from the root down. Item order breaks ties.
struct ItemOrder {
  enum class Rule { rarest_first, frequent_first, item };
  Rule rule = Rule::rarest_first;
  /// These come first, and the rule places the rest.
  std::vector<Item> first = {};
};

/// The correctly rounded value of (a x b) / (c x d).
double quotient(Count a, Count b, Count c, Count d);
/// The correctly rounded quotient of two counts: what supports are, and what thresholds compare.
inline double quotient(Count numerator, Count denominator) {
  if ((numerator | denominator) >> 53) return quotient(numerator, 1, denominator, 1);
  return static_cast<double>(static_cast<std::int64_t>(numerator)) /
         static_cast<double>(static_cast<std::int64_t>(denominator));
}

/// Reads a FIMI file: one row a line, of whole numbers between spaces or tabs.
Dataset read_fimi(const std::filesystem::path& path, const Limits& limits = {});

/// The same from text in memory. Errors call it `name`.
Dataset parse_fimi(std::string_view text, const std::string& name, const Limits& limits = {});

}  // namespace zdd

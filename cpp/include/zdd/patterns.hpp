#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "zdd/dataset.hpp"
#include "zdd/family.hpp"
#include "zdd/weighted_family.hpp"

namespace zdd {

namespace detail {
class Result;
}

/// What a mining run cost.
struct Stats {
  double seconds = 0;
  std::uint64_t output_nodes = 0;  ///< of the answer, in the miner's own encoding
  std::uint64_t total_nodes = 0;   ///< made during the run
  std::uint64_t cache_hits = 0;
  std::uint64_t bytes = 0;  ///< the most that the run had allocated at once
};

/// Sets with their counts, laid end to end.
struct Batch {
  SetList sets = {};
  std::vector<Count> counts = {};

  std::size_t size() const { return counts.size(); }
  std::size_t capacity_bytes() const {
    return sets.capacity_bytes() + counts.capacity() * sizeof(Count);
  }
};

/// An immutable family of sets together with the rows that give their counts. Copies share both.
class Patterns {
 public:
  explicit Patterns(std::shared_ptr<const detail::Result> result) : result_(std::move(result)) {}

  const Dataset& data() const;
  /// The threshold that they were mined at. Queries keep it.
  Count min_count() const;
  const Stats& stats() const;
  const Family& family(const Limits& limits = {}) const;
  /// The same sets with their counts as weights.
  WeightedFamily weighted(const Limits& limits = {}) const;

  Natural size(const Limits& limits = {}) const;
  bool empty() const;
  /// Whether they are listed in an order of their own, as `top` and `sample` give.
  bool is_ranked() const;
  std::size_t node_count() const;
  bool contains(std::span<const Item> items) const;
  /// The diagram's items from the root down.
  std::span<const Item> order() const;
  /// The number of sets with each length, item or count that has any.
  std::map<std::size_t, Natural> by_length(const Limits& limits = {}) const;
  std::map<Item, Natural> by_item(const Limits& limits = {}) const;
  std::map<Count, Natural> by_count(const Limits& limits = {}) const;

  /// A `least_count` of 0 sets no bound; another one below `min_count()` is an error.
  Patterns filter(const Constraints& constraints, Count least_count = 0,
                  const Limits& limits = {}) const;
  /// The members that are closed, maximal or generators in the dataset at `min_count()`.
  Patterns only(Target target, const Limits& limits = {}) const;
  /// Union, intersection or a difference with patterns of an equal dataset. An intersection has the
  /// higher `min_count()`, a subtraction its own, and the others the lower.
  Patterns combine(SetOperation operation, const Patterns& other, const Limits& limits = {}) const;

  /// The same sets with each item `i` as `codes[i]`. `data` must be their rows in those codes.
  Patterns renamed(std::span<const Item> codes, Dataset data, const Limits& limits = {}) const;

  /// The best `k` sets, listed by count, then shorter first, then in item order.
  Patterns top(std::uint64_t k, const Limits& limits = {}) const;
  /// The sets from position `first` up to `last` of the listing order.
  Patterns slice(const Natural& first, const Natural& last, const Limits& limits = {}) const;
  /// The sets at these distinct positions, listed in that order.
  Patterns at(const std::vector<Natural>& positions, const Limits& limits = {}) const;
  /// `n` sets drawn uniformly without replacement, listed as drawn.
  Patterns sample(std::uint64_t n, std::uint64_t seed, const Limits& limits = {}) const;

  /// All sets at once.
  Batch to_batch(const Limits& limits = {}) const;

  /// For the engine's own use.
  const detail::Result& result() const { return *result_; }

 private:
  std::shared_ptr<const detail::Result> result_;
};

/// For each of `sets`, the positions of the rows of `data` that hold it.
SetList covering_rows(const Dataset& data, const SetList& sets, const Limits& limits = {});

/// The count in `data` of each of `sets`, frequent or not.
std::vector<Count> count_each(const Dataset& data, const SetList& sets, const Limits& limits = {});

}  // namespace zdd

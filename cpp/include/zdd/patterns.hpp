#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "zdd/dataset.hpp"
#include "zdd/family.hpp"
#include "zdd/weighted_family.hpp"

namespace zdd {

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
};

/// A family of sets together with the rows that give their counts. Copies share both.
class Patterns {
 public:
  /// Every set of `family` must have a count of at least `min_count` in `data`.
  Patterns(Family family, Dataset data, Count min_count, Stats stats = {},
           std::shared_ptr<const Batch> listing = nullptr)
      : family_(std::move(family)),
        data_(std::move(data)),
        min_count_(min_count),
        stats_(stats),
        listing_(std::move(listing)) {}

  const Family& family() const { return family_; }
  const Dataset& data() const { return data_; }
  Count min_count() const { return min_count_; }
  const Stats& stats() const { return stats_; }
  Natural size(const Limits& limits = {}) const { return family_.size(limits); }
  /// The sets in the order that they are listed in, where that is not the diagram's. Else null.
  const std::shared_ptr<const Batch>& listing() const { return listing_; }

  /// The same sets with their counts as weights.
  WeightedFamily weighted(const Limits& limits = {}) const;

  /// The best `k` sets, listed by count, then shorter first, then in item order.
  Patterns top(std::uint64_t k, const Limits& limits = {}) const;

 private:
  Family family_;
  Dataset data_;
  Count min_count_;
  Stats stats_;
  std::shared_ptr<const Batch> listing_;
};

}  // namespace zdd

// Salleb and Vrain's measure of a dataset, from the size of its ADD. No ADD is built.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "zdd/dataset.hpp"

namespace zdd {

struct Sparseness {
  std::uint64_t nodes;  ///< of the ADD, its leaves included
  std::uint64_t leaves;
  double percent;  ///< 100 nodes / (total weight x items); NaN with no rows or no items
};

/// `order` may list items that never occur. Each is a variable of the ADD.
Sparseness sparseness(const Dataset& data, const ItemOrder& order = {ItemOrder::Rule::item},
                      const Limits& limits = {});

/// (rows read, ADD nodes) at up to `points` evenly spaced places, the last after every row.
std::vector<std::pair<std::uint64_t, std::uint64_t>> growth(
    const Dataset& data, const ItemOrder& order = {ItemOrder::Rule::item}, std::size_t points = 100,
    const Limits& limits = {});

}  // namespace zdd

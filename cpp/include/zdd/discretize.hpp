#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "zdd/limits.hpp"

namespace zdd {

/// How one numeric attribute is split into intervals. A value equal to a cut goes below it.
struct Cuts {
  std::vector<double> points;  ///< ascending
  /// The class entropy that the intervals remove, in bits, times the share of known values.
  double gain = 0;
};

/// Fayyad and Irani's cuts, which stop by the minimum description length. `values` holds one
/// attribute after another, each with a value for every sample; NaN is missing. `classes` has a
/// code from 0 for each sample. The lowest cut wins a tie.
std::vector<Cuts> mdl_cuts(std::span<const double> values, std::span<const std::uint32_t> classes,
                           const Limits& limits = {});

/// The gain of given cuts in one attribute.
double information_gain(std::span<const double> values, std::span<const std::uint32_t> classes,
                        std::span<const double> points);

}  // namespace zdd

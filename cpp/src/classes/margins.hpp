// The measures of a set with so many hits and rows, and boundaries in the plane of those two
// counts.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "rules/fisher.hpp"
#include "runtime/bisect.hpp"
#include "zdd/contrasts.hpp"

namespace zdd::detail {

/// Logs of chances that differ by less than this are equal: it is above their rounding errors.
inline constexpr double kSameLog = 1e-10;

/// The weights of all hits and of all misses.
struct Margins {
  Count hits, misses;

  Count rows() const { return hits + misses; }
  Margins mirrored() const { return {misses, hits}; }
  Table table(Count own_hits, Count own_misses) const {
    return {own_hits, own_misses, hits - own_hits, misses - own_misses};
  }
  /// The least one-sided p-value of a set in so many rows.
  double least_log_p(Count own_rows) const {
    const Count own_hits = std::min(own_rows, hits);
    return fisher_greater(table(own_hits, own_rows - own_hits)).log_value();
  }

  Chance chance(Count own_hits, Count own_misses, Alternative alternative) const {
    const Table own = table(own_hits, own_misses);
    return alternative == Alternative::greater ? fisher_greater(own) : fisher_two_sided(own);
  }

  double measure(ContrastMeasure what, Count own_hits, Count own_misses,
                 Alternative alternative) const {
    const auto all = static_cast<double>(rows());
    switch (what) {
      case ContrastMeasure::count:
        return static_cast<double>(own_hits);
      case ContrastMeasure::growth:
        return own_misses == 0 ? INFINITY : quotient(own_hits, misses, own_misses, hits);
      case ContrastMeasure::wracc:
        return table(own_hits, own_misses).excess() / (all * all);
      case ContrastMeasure::p_value:
        return chance(own_hits, own_misses, alternative).value();
      case ContrastMeasure::log_p_value:
        return chance(own_hits, own_misses, alternative).log_value();
    }
    throw std::invalid_argument("unknown measure");
  }

  /// A number that ranks sets by a measure: the higher, the better.
  double merit(ContrastMeasure by, Count own_hits, Count own_misses,
               Alternative alternative = Alternative::greater) const {
    return by == ContrastMeasure::p_value || by == ContrastMeasure::log_p_value
               ? -chance(own_hits, own_misses, alternative).log_odds()
               : measure(by, own_hits, own_misses, alternative);
  }
};

/// Remembers a costly test that, among sets with as many rows, those with fewer misses pass too.
class Frontier {
 public:
  explicit Frontier(Count rows, Count most_entries = 1 << 13)
      : known_(std::bit_ceil(std::min<Count>(rows + 1, most_entries))) {}

  bool passes(Count rows, Count misses, const auto& test) {
    Known& known = at(rows);
    // One branch, which is seldom taken: the answer itself is too hard to predict.
    if (misses - known.passing_below < known.failing_from - known.passing_below) [[unlikely]]
      test() ? known.passing_below = misses + 1 : known.failing_from = misses;
    return misses < known.passing_below;
  }

  /// For a test that grows stricter, so that only its failures last.
  bool may_pass(Count rows, Count misses, const auto& test) {
    Known& known = at(rows);
    if (misses >= known.failing_from) return false;
    return test() || (known.failing_from = misses, false);
  }

 private:
  struct Known {
    Count rows = 0, passing_below = 0, failing_from = UINT64_MAX;
  };

  Known& at(Count rows) {
    Known& known = known_[rows & (known_.size() - 1)];
    return known.rows == rows ? known : known = {rows};
  }

  std::vector<Known> known_;
};

}  // namespace zdd::detail

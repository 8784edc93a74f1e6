// Fisher's exact test, to about ten digits at any weight and however far out in a tail.
#pragma once

#include "zdd/types.hpp"

namespace zdd::detail {

/// The weights of the rows with both of two properties, with one of them alone, and with neither.
struct Table {
  Count both, first_only, second_only, neither;

  /// The total weight times how far `both` is above what independence would give. It is rounded
  /// once, after the subtraction.
  double excess() const;
};

/// A probability, held by the nearer end of its range so that neither end loses digits.
struct Chance {
  double log;  ///< of the probability, or of 1 minus it if `is_complement`
  bool is_complement;

  double value() const;
  double log_value() const;
  /// Ranks probabilities that round to 0, or to 1. It drops the last digits, so that equal ones
  /// tie.
  double log_odds() const;
};

/// Of two logs of chances, allowing for their rounding errors.
inline bool is_no_likelier(double log, double than) { return log <= than + 1e-11 - 1e-14 * than; }

/// The log of the chance of this very table, given its margins. `excess()` must be above 0.
double log_likelihood(const Table& table);
/// The chance that `both` is at least this high, given the margins.
Chance fisher_greater(Table table);
/// The chance of all tables with these margins that are no likelier.
Chance fisher_two_sided(Table table);

}  // namespace zdd::detail

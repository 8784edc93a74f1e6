#pragma once

#include "search/query.hpp"
#include "zdd/mine.hpp"

namespace zdd::detail {

/// What is really mined for a request. It depends on nothing but the data and the options.
struct Problem {
  static Problem of(const Dataset& data, const MineOptions& options, Budget& budget);

  bool has_no_sets() const { return query.min_count > query.data.total_weight(); }

  Query query;
  SharedOrder order;
  Constraints constraints;  // on what the search returns
  /// Set if the data is transposed, so that the sets found are of rows. See query/by_rows.cpp.
  SharedOrder item_order = nullptr;
  /// Set if the answer is wanted in another order than that of the search.
  SharedOrder wanted_order = nullptr;
};

}  // namespace zdd::detail

#pragma once

#include "search/query.hpp"
#include "zdd/mine.hpp"

namespace zdd::detail {

/// What is really mined for a request. It depends on nothing but the data and the options.
struct Problem {
  Problem(const Dataset& all_rows, const MineOptions& asked, Budget& budget);

  bool has_no_sets() const { return options.min_count > data.total_weight(); }
  Query query() const;

  Dataset data;
  MineOptions options;
  SharedOrder order, item_order;
  /// Whether the data is transposed, so that the sets found are of rows. See query/row_form.hpp.
  bool is_over_rows = false;
  /// The maximal sets are the closed ones whose row sets are minimal among those large enough.
  bool wants_fewest_rows = false;
};

}  // namespace zdd::detail

#pragma once

#include "mining/query.hpp"
#include "zdd/mine.hpp"

namespace zdd::detail {

/// What is really mined for a request. It depends on nothing but the data and the options.
struct Problem {
  Problem(const Dataset& all_rows, const MineOptions& asked, Budget& budget);

  bool has_no_sets() const { return options.min_count > data.total_weight(); }
  Query query() const { return {data, options.target, options.min_count, options.constraints}; }

  Dataset data;
  MineOptions options;
  SharedOrder order, item_order;
  /// Whether the data is transposed, so that the sets found are of rows. See query/row_form.hpp.
  bool is_over_rows = false;
};

}  // namespace zdd::detail

// The miners of Loekito and Bailey, "Are Zero-suppressed Binary Decision Diagrams Good for Mining
// Frequent Patterns in High Dimensional Datasets?" (AusDM 2007).
#pragma once

#include "search/query.hpp"
#include "zdd/mine.hpp"

namespace zdd::detail {

/// FI-, MFI- and CFI-Miner (sections 3 and 4), in the variant that `method` names.
NodeId mine_column_wise(const Query& query, Method method, Forest& forest, Stats& stats);

/// The row-wise closed miner (section 5).
NodeId mine_row_wise(const Query& query, Forest& forest, Stats& stats);

}  // namespace zdd::detail

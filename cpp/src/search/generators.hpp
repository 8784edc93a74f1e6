// Generators, the sets whose every proper subset has a higher count, and their border.
#pragma once

#include "search/query.hpp"

namespace zdd::detail {

NodeId find_generators(const Query& query, Forest& forest);

/// The minimal sets among those that are frequent by `query` and have at most `max_count` in
/// `controls`, which use the same codes.
NodeId find_minimal_contrasts(const Query& query, const Dataset& controls, Count max_count,
                              Forest& forest);

}  // namespace zdd::detail

// The default miner.
#pragma once

#include "runtime/dispatch.hpp"
#include "schedule/schedule.hpp"
#include "search/query.hpp"

namespace zdd::detail {

ZDD_DECLARE_PER_LEVEL(NodeId search(const Query& query, const Schedule& schedule, Forest& forest,
                                    Stats& stats))

/// The sets of a target that meet `constraints`, for a query whose members these are.
NodeId search_within(const Dataset& data, Target target, Count min_count,
                     const Constraints& constraints, Forest& forest);

}  // namespace zdd::detail

// The default miner.
#pragma once

#include "runtime/dispatch.hpp"
#include "schedule/schedule.hpp"
#include "search/query.hpp"

namespace zdd::detail {

ZDD_DECLARE_PER_LEVEL(NodeId search(const Query& query, const Schedule& schedule, Forest& forest,
                                    Stats& stats))

}  // namespace zdd::detail

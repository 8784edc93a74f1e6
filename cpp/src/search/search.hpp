// The default miner.
#pragma once

#include "mining/query.hpp"
#include "runtime/dispatch.hpp"

namespace zdd::detail {

ZDD_DECLARE_PER_LEVEL(NodeId search(const Query& query, Forest& forest, Stats& stats))

}  // namespace zdd::detail

// The default miner.
#pragma once

#include "diagram/forest.hpp"
#include "runtime/dispatch.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

struct Query {
  const Dataset& data;
  Target target;
  Count min_count;
};

/// What the threads' own forests and caches add to the figures of the main one.
struct SearchEffort {
  std::uint64_t nodes = 0, cache_hits = 0;
};

/// The answer, the empty set included. `min_count` is at most the total weight.
ZDD_DECLARE_PER_LEVEL(NodeId search(const Query& query, Forest& forest, SearchEffort& effort))

}  // namespace zdd::detail

#pragma once

#include "mining/query.hpp"

namespace zdd::detail {

/// The maximal sets of a diagram of frequent sets, on the budget's threads.
NodeId maximal_of_frequent(Forest& forest, NodeId frequent, Stats& stats);

}  // namespace zdd::detail

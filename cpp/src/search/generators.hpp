// Generators, the sets whose every proper subset has a higher count.
#pragma once

#include "search/query.hpp"

namespace zdd::detail {

NodeId find_generators(const Query& query, Forest& forest);

}  // namespace zdd::detail

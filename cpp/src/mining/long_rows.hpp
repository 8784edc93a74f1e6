#pragma once

#include <string>

#include "zdd/dataset.hpp"

namespace zdd::detail {

/// Names the rows that are far longer than the rest, if any: at a low count, a few such rows can
/// need more nodes than all the others together.
std::string long_rows_hint(const Dataset& data, Count min_count);

}  // namespace zdd::detail

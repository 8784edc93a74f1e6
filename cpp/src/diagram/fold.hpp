// Exact sizes, as bottom-up folds over a frozen diagram.
#pragma once

#include <map>

#include "diagram/diagram.hpp"
#include "runtime/budget.hpp"
#include "zdd/natural.hpp"

namespace zdd::detail {

Natural family_size(const Diagram& diagram, Budget& budget);

/// The number of sets of each length that has any.
std::map<std::size_t, Natural> sizes_by_length(const Diagram& diagram, Budget& budget);

}  // namespace zdd::detail

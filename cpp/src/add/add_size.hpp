#pragma once

#include "diagram/diagram.hpp"
#include "runtime/budget.hpp"
#include "zdd/sparseness.hpp"

namespace zdd::detail {

/// The weighted diagram of the rows.
SharedDiagram diagram_of_rows(const Dataset& data, const ItemOrder& order, Budget& budget);

/// The size of the ADD of the same function in the same order, in linear time.
Sparseness add_size(const Diagram& rows, Budget& budget);

}  // namespace zdd::detail

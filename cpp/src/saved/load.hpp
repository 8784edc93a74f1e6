#pragma once

#include <string>
#include <string_view>

#include "diagram/forest.hpp"

namespace zdd::detail {

/// Reads a saved Family straight into a forest of the same order.
NodeId read_family(Forest& forest, std::string_view bytes, const std::string& name);

}  // namespace zdd::detail

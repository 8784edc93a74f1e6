// The kernels, for the instruction set that this source file is being compiled for. Include it
// after every other header, and end the file with runtime/simd_end.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "diagram/order.hpp"
#include "runtime/arena.hpp"
#include "runtime/team.hpp"
#include "search/choices.hpp"
#include "search/count_goal.hpp"
#include "zdd/dataset.hpp"

// clang-format off: each needs those before it
#include "runtime/simd_begin.hpp"
#include "search/workspace.hpp"
#include "search/list_kernel.hpp"
#include "search/column_kernel.hpp"
#include "search/mask_kernel.hpp"
#include "search/table_kernel.hpp"
#include "search/projector.hpp"
// clang-format on

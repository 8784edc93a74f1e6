#pragma once

#include "query/result.hpp"

namespace zdd::detail {

/// The best `k` sets, listed by count, then shorter first, then in item order.
Result best_of(const Result& result, std::uint64_t k, Budget& budget);

/// Whether `a` comes before `b` among sets of one count.
bool precedes(std::span<const Item> a, std::span<const Item> b);

}  // namespace zdd::detail

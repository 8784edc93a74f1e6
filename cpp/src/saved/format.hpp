// What the writer and the reader agree on. See docs/file-format.md.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/budget.hpp"

namespace zdd::detail {

/// A file has the lowest version that holds its content.
inline constexpr std::uint64_t kFormatVersion = 3;

/// The positions in `Saved::object`.
enum class Kind : std::uint64_t { dataset, family, weighted_family, patterns, rules, contrasts };

/// CRC-32, as zlib computes it.
std::uint32_t checksum(std::string_view bytes, Budget& budget);

}  // namespace zdd::detail

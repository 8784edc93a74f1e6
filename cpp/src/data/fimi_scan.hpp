// The vectorised inner loop of the FIMI parser.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/dispatch.hpp"

namespace zdd::detail {

inline constexpr std::size_t kScanBlock = 64;

/// Where a scan appends what it finds. A block adds at most kScanBlock values to each array, and
/// may overwrite that many.
struct ScanOutput {
  std::uint32_t* numbers;
  std::size_t n_numbers;
  std::uint64_t* line_ends;  // n_numbers at each line end
  std::size_t n_line_ends;
};

/// Scans `blocks` blocks of digits, spaces, tabs and line ends. A number belongs to the block with
/// the byte after it, and the 8 bytes before `text` must be readable. Returns false, with `out`
/// unchanged, at any other byte or at a number of 8 digits or more.
ZDD_DECLARE_PER_LEVEL(bool scan_fimi(const char* text, std::size_t blocks, ScanOutput& out))

}  // namespace zdd::detail

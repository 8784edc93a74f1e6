#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "zdd/patterns.hpp"

namespace zdd {

/// How a set is written as a line. The defaults give FIMI's `4 7 9 (31)`.
struct LineFormat {
  std::vector<std::string> names = {};  ///< by code; the dataset's labels if empty
  std::string before_items = "";
  std::string between_items = " ";
  std::string before_count = " (";                 ///< a leading space is left out after no items
  std::optional<std::string> before_support = {};  ///< with one, the support follows the count
  std::string line_end = ")\n";
};

/// Streams every set to `sink`, a block of whole lines at a time, in order.
void write_lines(const Patterns& patterns, const std::function<void(std::string_view)>& sink,
                 const LineFormat& format = {}, const Limits& limits = {});

}  // namespace zdd

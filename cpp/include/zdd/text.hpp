#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "zdd/patterns.hpp"

namespace zdd {

/// How a set is written as a line. The defaults give FIMI's `4 7 9 (31)`.
struct LineFormat {
  std::vector<std::string> names = {};  ///< by code; the dataset's labels if empty
  std::string between_items = " ";
  std::string before_count = " (";  ///< a leading space is left out after no items
  std::string after_count = ")\n";
};

/// Streams every set to `sink`, a block of whole lines at a time, on the calling thread.
void write_lines(const Patterns& patterns, const std::function<void(std::string_view)>& sink,
                 const LineFormat& format = {}, const Limits& limits = {});

}  // namespace zdd

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "zdd/patterns.hpp"

namespace zdd {

namespace detail {
class Typesetter;
}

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

/// A column of a table: sets of items, counts or measures.
using TextColumn = std::variant<const SetList*, std::span<const Count>, std::span<const double>>;

/// Writes rows as lines.
class TableWriter {
 public:
  /// `joints` stand before each column and after the last. `names` are by code. `not_finite`
  /// replaces inf and nan, unless it is empty.
  TableWriter(const std::vector<std::string>& joints, const std::vector<std::string>& names,
              const std::string& between_items, const std::string& not_finite = "");
  ~TableWriter();

  /// The columns must have one length.
  std::string lines(const std::vector<TextColumn>& columns, const Limits& limits = {}) const;

 private:
  std::unique_ptr<const detail::Typesetter> typesetter_;
};

}  // namespace zdd

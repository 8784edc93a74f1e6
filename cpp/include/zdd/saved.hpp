// The saved-file format, which docs/file-format.md describes. Loading runs no code from the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "zdd/contrasts.hpp"
#include "zdd/rules.hpp"

namespace zdd {

struct Saved {
  std::variant<Dataset, Family, WeightedFamily, Patterns, Rules, Contrasts> object;
  /// A JSON array with a label for each code. Left empty, it is made from the dataset's labels, or
  /// from the codes. Labels that are all whole numbers come back as `Dataset::label` too.
  std::string labels = {};
  /// A JSON array with an id for each row, or empty.
  std::string row_ids = {};
  /// Set by loading: every code is below this.
  std::size_t n_codes = 0;
  /// A JSON array with a class for each row, or empty.
  std::string classes = {};
  /// A JSON array with the positions of the rows whose classes helped to choose the items, or
  /// empty.
  std::string fitted_rows = {};
};

/// The first bytes of every saved file.
inline constexpr std::string_view kSavedSignature = "\x89ZDD\r\n\x1a\n";

std::string to_bytes(const Saved& saved, const Limits& limits = {});
/// Throws InputError, which calls the bytes `name`, if they are cut off, altered or no saved file.
Saved from_bytes(std::string_view bytes, const std::string& name, const Limits& limits = {});

/// Replaces `path` only once the whole file is written. Throws std::system_error.
void save(const Saved& saved, const std::filesystem::path& path, const Limits& limits = {});
Saved load(const std::filesystem::path& path, const Limits& limits = {});

}  // namespace zdd

// libFuzzer target: at every instruction set, the FIMI parser agrees with a plain reading.
#include <charconv>
#include <cstdlib>
#include <optional>
#include <set>
#include <sstream>

#include "support.hpp"

namespace {

using Rows = std::vector<std::set<std::uint64_t>>;

std::optional<Rows> read_plainly(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::ranges::replace(text, '\r', '\n');
  std::ranges::replace(text, '\t', ' ');
  Rows rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::set<std::uint64_t> row;
    std::istringstream words(line);
    for (std::string word; std::getline(words, word, ' ');) {
      if (word.empty()) continue;
      std::uint64_t number = 0;
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
      if (end != word.data() + word.size() || error != std::errc{}) return std::nullopt;
      row.insert(number);
    }
    if (!row.empty()) rows.push_back(row);
  }
  return rows;
}

std::optional<Rows> parse(const std::string& text) try {
  const zdd::Dataset data = zdd::parse_fimi(text, "text");
  Rows rows(data.n_rows());
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (const zdd::Item item : data.rows()[row]) rows[row].insert(data.label(item));
  return rows;
} catch (const zdd::InputError&) {
  return std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size == 0) return 0;
  // The first byte can move the rest up against the end of the parser's first piece.
  const std::string lead(bytes[0] < 224 ? 0 : 65536 - (bytes[0] - 224) * 3, ' ');
  const std::string text = lead + std::string(bytes + 1, bytes + size);
  const std::optional<Rows> expected = read_plainly(text);
  for (const char* level : support::simd_levels()) {
    setenv("ZDD_SIMD", level, 1);
    if (parse(text) != expected) std::abort();
  }
  return 0;
}

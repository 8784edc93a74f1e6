#include "mining/long_rows.hpp"

#include <algorithm>
#include <functional>

namespace zdd::detail {

std::string long_rows_hint(const Dataset& data, Count min_count) {
  constexpr std::size_t kNamed = 5, kLeastLength = 30, kTimesMedian = 5;
  std::vector<std::pair<std::size_t, std::size_t>> lengths;  // with the row
  for (std::size_t row = 0; row < data.n_rows(); ++row) {
    const auto is_frequent = [&](Item item) { return data.item_counts()[item] >= min_count; };
    lengths.emplace_back(std::ranges::count_if(data.rows()[row], is_frequent), row);
  }
  if (lengths.empty()) return "";
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  const std::size_t usual = median->first, least = std::max(kLeastLength, kTimesMedian * usual);
  std::erase_if(lengths, [&](const auto& entry) { return entry.first < least; });
  if (lengths.empty()) return "";
  std::ranges::stable_sort(lengths, std::greater{});
  std::string hint = ", or drop the longest rows. A typical row has " + std::to_string(usual) +
                     " frequent items, but " + std::to_string(lengths.size()) + " have " +
                     std::to_string(least) + " or more:";
  lengths.resize(std::min(lengths.size(), kNamed));
  for (const auto& [length, row] : lengths)
    hint += " row " + std::to_string(row) + " (" + std::to_string(length) + "),";
  return hint + " counting from 0";
}

}  // namespace zdd::detail

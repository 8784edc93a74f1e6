#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "zdd/natural.hpp"
#include "zdd/types.hpp"

namespace zdd::detail {

/// Numbers of sets by count. Most counts are near the threshold, and those have an array.
template <class Number>
class Histogram {
 public:
  Histogram(Count least, Count most)
      : least_(least), near_(std::min<Count>(most - std::min(least, most), 1 << 17) + 1) {}

  void add(Count count, const Number& sets) {
    if (count - least_ < near_.size()) [[likely]] {
      near_[count - least_] += sets;
    } else {
      far_[count] += sets;
    }
  }

  std::map<Count, Natural> to_map() const {
    std::map<Count, Natural> sizes;
    for (std::size_t i = 0; i < near_.size(); ++i)
      if (near_[i] != Number{0}) sizes.emplace_hint(sizes.end(), least_ + i, near_[i]);
    for (const auto& [count, sets] : far_)
      if (sets != Number{0}) sizes.emplace(count, sets);
    return sizes;
  }

 private:
  Count least_;
  std::vector<Number> near_;
  std::map<Count, Number> far_;
};

}  // namespace zdd::detail

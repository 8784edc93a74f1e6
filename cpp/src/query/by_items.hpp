#pragma once

#include "query/result.hpp"

namespace zdd::detail {

/// The usual form: a diagram of the sets. Counts come from the rows, which follow its paths.
class ByItems : public Result {
 public:
  ByItems(Family sets, Origin origin, bool are_all_frequent)
      : Result(std::move(sets), std::move(origin)), are_all_frequent_(are_all_frequent) {}

  const Result& over_items(Budget&) const override { return *this; }
  SharedResult part(const Family& some, Origin origin, Budget& budget) const override;
  const SharedOrder& item_order() const override { return diagram().order; }
  Stored stored() const override;
  std::unique_ptr<Lister> lister(Budget& budget) const override;
  std::size_t longest(Budget& budget) const override;
  bool contains(std::span<const Item> items) const override { return paths.contains(items); }
  std::map<std::size_t, Natural> by_length(Budget& budget) const override;
  std::map<Item, Natural> by_item(Budget& budget) const override;
  std::map<Count, Natural> by_count(Budget& budget) const override;  // in spectrum.cpp
  SharedResult filter(const Constraints& constraints, Count least, Budget& budget) const override;
  SharedResult only(Target target, Budget& budget) const override;
  SharedResult top(std::uint64_t k, Budget& budget) const override;  // in top.cpp

 private:
  bool are_all_frequent_;
};

}  // namespace zdd::detail

#pragma once

#include "diagram/walk.hpp"
#include "query/result.hpp"

namespace zdd::detail {

/// Lists a diagram's paths while a guide follows them. `guide.pattern(walk)` is the member there.
template <class Guide>
class PathLister final : public Lister {
 public:
  template <class... Arguments>
  PathLister(const Diagram& diagram, Budget& budget, Arguments&&... arguments)
      : walk_(diagram), guide_{std::forward<Arguments>(arguments)...}, ticker_(budget) {}

  std::optional<Pattern> next() override {
    ticker_.tick(work_);
    if (!walk_.next(guide_)) return std::nullopt;
    const Pattern pattern = guide_.pattern(walk_);
    work_ = 4 + pattern.items.size();
    return pattern;
  }
  void skip(std::uint64_t sets, const std::vector<std::uint64_t>& sizes) override {
    walk_.skip(sets, sizes, guide_);
  }

 private:
  Walk walk_;
  Guide guide_;
  Ticker ticker_;
  std::size_t work_ = 0;
};

}  // namespace zdd::detail

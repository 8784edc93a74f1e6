// The order of `top`: by merit, then by count, then by antecedent and consequent.
#pragma once

#include <cmath>
#include <functional>

#include "query/overlap.hpp"
#include "rules/merit.hpp"
#include "rules/rule_set.hpp"

namespace zdd::detail {

/// What a rule must reach to be among the best: the merit, count and antecedent length of the last
/// one.
struct Bar {
  double merit = -INFINITY;
  Count count = 0;
  std::size_t length = SIZE_MAX;

  bool operator==(const Bar&) const = default;
  /// A merit of NaN comes last.
  bool admits(double own_merit, Count own_count, std::size_t own_length) const {
    if (std::isnan(own_merit)) own_merit = -INFINITY;
    return std::tie(own_merit, own_count, length) >= std::tie(merit, count, own_length);
  }
};

/// A bar as the least count that a rule with some consequent needs: the boundary that prunes a
/// search.
struct Boundary {
  Count least = 0, least_if_longer = 0;
  std::size_t length = SIZE_MAX;

  static Boundary of(const Bar& bar, Merit& merit, Count consequent_count);
  Count least_at(std::size_t own_length) const {
    return own_length > length ? least_if_longer : least;
  }
};

/// The best `k` of the rules that it is offered.
class Best {
 public:
  Best(std::uint64_t k, Budget& budget);

  const Bar& bar() const { return bar_; }
  /// The bar must admit it.
  void add(const Rule& rule, double merit);
  /// Drops all but the best, and so raises the bar as far as it goes.
  void trim();
  /// Best first.
  RuleBatch take() { return trim(), rules_.take(); }

 private:
  std::uint64_t k_;
  Budget& budget_;
  Bar bar_;
  RuleList rules_;
  std::vector<double> merits_;
};

/// Chooses the best `k` rules that overlap little.
class Apart {
 public:
  Apart(const Dataset& data, const TopOptions& options, Budget& budget);

  /// `best(n)` gives the first `n` of the whole ranking.
  RuleBatch among(const std::function<RuleBatch(std::uint64_t)>& best, Merit& merit);

 private:
  const TopOptions& options_;
  Budget& budget_;
  std::optional<Overlaps> taken_;
};

}  // namespace zdd::detail

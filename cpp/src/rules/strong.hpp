// The rules that meet the thresholds, as memoised recursions on a diagram and on its counts:
//
//   rules(node(x, h, l), P) = node(x marked, holds(h, P + x, P),
//                                  node(x, rules(h, P + x), rules(l, P)))
//
//   holds(f, W, A) = the sets S of f for which count(W + S) / count(A + S) is high enough
#pragma once

#include "rules/count_table.hpp"
#include "rules/marks.hpp"

namespace zdd::detail {

/// The strong rules with one item of `fit` as their consequent, among the splits of plain
/// `members`.
NodeId strong_splits(Forest& rules, const Diagram& members, const std::vector<bool>& fit,
                     const CountTable& table, const RuleOptions& options, const Origin& origin);

/// The strong ones among some rules.
NodeId strong_among(Forest& rules, const Diagram& candidates, const CountTable& table,
                    const RuleOptions& options, const Origin& origin);

}  // namespace zdd::detail

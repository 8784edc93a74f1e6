#pragma once

#include <optional>

#include "rules/rule_set.hpp"
#include "runtime/dispatch.hpp"

namespace zdd::detail {

/// The strong rules with one item of `fit` as their consequent, where the members are all the
/// frequent sets. There is no answer unless the order is the default, and the rows are dense and
/// light enough for two counts to share 32 bits.
ZDD_DECLARE_PER_LEVEL(std::optional<NodeId> dense_rules(const RuleSet& rules,
                                                        const std::vector<bool>& fit,
                                                        Forest& forest))

}  // namespace zdd::detail

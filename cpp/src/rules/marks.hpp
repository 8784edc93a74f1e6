// Rules as sets. A rule is a path on which the consequent's items are marked: each item has two
// codes, and two neighbouring levels of which the marked one is the higher.
#pragma once

#include "diagram/forest.hpp"
#include "zdd/rules.hpp"

namespace zdd::detail {

inline Item code_of(Item item, bool is_consequent) { return 2 * item + is_consequent; }
inline bool is_marked(Level level) { return level % 2 == 0; }
/// Of the same item among plain sets.
inline Level plain_level(Level level) { return (level + 1) / 2; }

SharedOrder rule_order(const Order& items);

/// By item, whether `items` has it. With no `items`, all are true.
std::vector<bool> membership(const std::optional<std::vector<Item>>& items, std::size_t n_items);

/// Plain sets as paths with no mark, in a forest of their `rule_order`.
NodeId unmarked(Forest& rules, const Diagram& sets);
/// Each path of `f` with one more of its items marked, of those that `fit`.
NodeId with_one_more_mark(Forest& rules, NodeId f, const std::vector<bool>& fit);

/// The paths of `all`, none of which has `level`, and those of `f` with that level added.
NodeId unite_with_mark(Forest& rules, NodeId all, NodeId f, Level level);

/// The paths of `f` that have an unmarked item.
NodeId not_all_marked(Forest& rules, NodeId f);

/// The antecedents, the consequents and the wholes of some rules, in a forest of plain sets.
NodeId all_sides(Forest& sets, const Diagram& rules);
/// The members, those less one item, and their single items: all sides of one-item consequents.
NodeId near_sides(Forest& sets, NodeId members);

/// The paths of listed rules.
Family paths_of(const RuleBatch& rules, const SharedOrder& order, Budget& budget);

}  // namespace zdd::detail

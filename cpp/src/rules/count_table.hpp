#pragma once

#include <vector>

#include "query/result.hpp"

namespace zdd::detail {

/// Sets with their counts: the weighted diagram, laid out for look-ups. A node stands for a set,
/// and has the extensions of that set by lower items.
class CountTable {
 public:
  struct Entry {
    Level level;
    NodeId hi, lo;
    NodeId jump;  ///< its shortcut
    Count count;  ///< of the set itself; 0 if the table has only extensions of it
    Count most;   ///< the highest count of the set or an extension
  };

  CountTable(const Family& sets, const Origin& origin, Budget& budget);

  NodeId root() const { return root_; }
  const Entry& operator[](NodeId id) const { return entries_[id]; }

  /// The same set, without its extensions by items above `level`.
  NodeId down_to(NodeId f, Level level) const {
    while (entries_[f].level > level)
      f = entries_[entries_[f].jump].level >= level ? entries_[f].jump : entries_[f].lo;
    return f;
  }
  /// The set with one more item, below its own. kEmpty if the table has neither it nor an
  /// extension.
  NodeId with(NodeId f, Level level) const {
    const Entry& found = entries_[down_to(f, level)];
    return found.level == level ? found.hi : kEmpty;
  }
  /// Each count that some set has, once.
  std::vector<Count> counts() const;

 private:
  Holding holding_;
  std::vector<Entry> entries_;
  NodeId root_;
};

}  // namespace zdd::detail

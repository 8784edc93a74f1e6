// The number of sets of each count.
#include <algorithm>

#include "diagram/fold.hpp"
#include "diagram/forest.hpp"
#include "query/by_items.hpp"
#include "query/row_stack.hpp"
#include "search/histogram.hpp"

namespace zdd::detail {

namespace {

/// Goes down the diagram with all the nodes that have the same rows at once, so that items in
/// every row multiply the sets without multiplying the work.
template <class Number>
class Tally {
 public:
  Tally(const Diagram& diagram, const std::vector<Number>& sizes, RowStack& rows,
        Histogram<Number>& histogram, Budget& budget)
      : diagram_(diagram), sizes_(sizes), rows_(rows), histogram_(histogram), ticker_(budget) {
    push(diagram.root, Number{1});
    visit(0);
  }

 private:
  struct Reached {
    NodeId node;
    Number paths;
  };

  void push(NodeId node, const Number& paths) {
    if (node != kEmpty) stack_.push_back({node, paths});
  }

  /// Adds up equal nodes from `first` on, and leaves the highest last.
  void gather(std::size_t first) {
    if (stack_.size() < first + 2) return;
    const auto begin = stack_.begin() + static_cast<std::ptrdiff_t>(first);
    std::ranges::sort(begin, stack_.end(), {},
                      [&](const Reached& r) { return pack(diagram_[r.node].level, r.node); });
    auto last = begin;
    for (auto next = begin + 1; next != stack_.end(); ++next)
      next->node == last->node ? void(last->paths += next->paths) : void(*++last = *next);
    stack_.erase(last + 1, stack_.end());
  }

  /// Uses up the stack from `first` on, which the prefix's rows lead to.
  void visit(std::size_t first) {
    const Count count = rows_.count();
    for (gather(first); stack_.size() > first; gather(first)) {
      ticker_.tick(4 * (stack_.size() - first));
      const Level level = diagram_[stack_.back().node].level;
      if (level == 0 || rows_.is_settled(level)) {
        for (; stack_.size() > first; stack_.pop_back())
          histogram_.add(count, stack_.back().paths * sizes_[stack_.back().node]);
        return;
      }
      const std::size_t end = stack_.size();
      std::size_t top = end;
      while (top > first && diagram_[stack_[top - 1].node].level == level) --top;
      for (std::size_t i = top; i < end; ++i) push(diagram_[stack_[i].node].hi, stack_[i].paths);
      rows_.enter(level);
      if (rows_.count() < count) visit(end);
      rows_.leave();
      for (std::size_t i = top; i < end; ++i) stack_[i].node = diagram_[stack_[i].node].lo;
      stack_.erase(std::remove_if(stack_.begin() + static_cast<std::ptrdiff_t>(top), stack_.end(),
                                  [](const Reached& r) { return r.node == kEmpty; }),
                   stack_.end());
    }
  }

  const Diagram& diagram_;
  const std::vector<Number>& sizes_;
  RowStack& rows_;
  Histogram<Number>& histogram_;
  Ticker ticker_;
  std::vector<Reached> stack_;
};

}  // namespace

std::map<Count, Natural> ByItems::by_count(Budget& budget) const {
  if (paths.empty()) return {};
  const Diagram& diagram = this->diagram();
  return with_stack(budget, recursion_bytes(diagram.order->height()), [&] {
    return with_sizes(diagram, budget, [&]<class Number>(const std::vector<Number>& sizes) {
      Histogram<Number> histogram(origin.least_count, origin.data.total_weight());
      RowStack rows(origin.data, diagram, origin.least_count, budget);
      if constexpr (std::is_same_v<Number, std::uint64_t>) {
        // The diagram has nothing to say about these that the rows do not, and tables are quicker.
        if (are_all_frequent_ && sizes[diagram.root] < UINT64_MAX) {
          rows.tally_all_frequent(histogram);
          if (!contains({}))
            histogram.add(origin.data.total_weight(), UINT64_MAX);  // that is, minus one
          return histogram.to_map();
        }
      }
      Tally<Number>(diagram, sizes, rows, histogram, budget);
      return histogram.to_map();
    });
  });
}

}  // namespace zdd::detail

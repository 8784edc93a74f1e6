#include "query/row_stack.hpp"

#include "data/item_order.hpp"

namespace zdd::detail {

RowStack::RowStack(const Dataset& data, const Diagram& diagram, Count min_count, Budget& budget)
    : may_be_absent_(min_count == 0),
      least_(min_count + may_be_absent_),
      narrower_(ZDD_DISPATCH(make_narrower)(least_, budget)),
      arena_(narrower_->arena()) {
  const std::vector<Item> items = frequent_items(data, diagram.items(), least_);
  frames_.push_back({narrower_->load_root(data, *diagram.order, items), {}, 0, 0, 0});
  number_word(frames_.back());
  steps_.push_back({data.total_weight(), kNarrowed, false});
}

bool RowStack::is_certain(Level level) const {
  return std::ranges::any_of(frames_, [&](const Frame& frame) {
    return std::ranges::binary_search(frame.db.certain, level);
  });
}

void RowStack::number_word(Frame& frame) {
  const bool is_word = frame.db.size > 1 && frame.db.layout == Layout::word;
  frame.word_id = !is_word ? 0 : frame.word_id ? frame.word_id : frame.id + 1;
}

void RowStack::narrow(std::size_t room) {
  Step& step = steps_.back();
  Frame frame = {{}, arena_.mark(), ++frames_made_, 0, frames_.back().word_id};
  if (room != SIZE_MAX) narrower_->aim(least_, room);
  narrower_->narrow(frames_.back().db, step.item, frame.db);
  if (room != SIZE_MAX) narrower_->aim(least_, SIZE_MAX);
  number_word(frame);
  frames_.push_back(frame);
  step = {step.count, kNarrowed, true};
}

}  // namespace zdd::detail

// The two constructions of an ADD, and sifting.
#include <climits>

#include "add/add_size.hpp"
#include "add/cudd_manager.hpp"
#include "diagram/fold.hpp"
#include "runtime/buffer.hpp"
#include "zdd/add.hpp"

namespace zdd {

using namespace detail;

namespace {

void require_exact_leaves(Count total_weight) {
  if (total_weight > Count{1} << 53)
    throw std::overflow_error(
        "an ADD's leaves are doubles, so the total weight must be at most 2^53");
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

void require_room(const Diagram& rows, Budget& budget) {
  const std::uint64_t nodes = add_size(rows, budget).nodes,
                      bytes = nodes * CuddManager::kBytesPerNode;
  try {
    if (nodes > INT_MAX) throw MemoryLimitError("CUDD counts nodes only up to 2^31");
    budget.require_room(bytes);
  } catch (const MemoryLimitError& error) {
    throw MemoryLimitError("the ADD would have " + with_commas(nodes) + " nodes and take " +
                           with_commas(bytes / 1'000'000) + " MB: " + error.what() +
                           ". sparseness measures it without building it");
  }
}

/// Each node of the weighted diagram becomes an ADD node. Going up level by level, a child gains
/// the "absent" tests between it and each parent in turn.
void build_bottom_up(const Diagram& rows, CuddManager& add, Budget& budget) {
  struct Image {
    DdNode* node;
    Level height;  // it tests the levels up to here
  };
  Buffer<Image> images(budget, rows.size());
  const auto raised = [&](NodeId id, Level height) {
    Image& image = images[id];
    for (; id != kEmpty && image.height < height; ++image.height)
      add.release(std::exchange(image.node, add.node(image.height + 1, add.zero(), image.node)));
    return image.node;
  };
  images[kEmpty] = {add.constant(0), 0};
  images[kUnit] = {add.constant(1), 0};
  const Buffer<NodeId> ids = by_level(rows, budget);
  for (const NodeId id : std::span(ids.data(), ids.size())) {
    const auto [level, hi, lo] = rows[id];
    images[id] = {level == 0 ? add.constant(rows.weight(id))
                             : add.node(level, raised(hi, level - 1), raised(lo, level - 1)),
                  level};
  }
  add.add(raised(rows.root, rows.order->height()));
  for (NodeId id = 0; id < rows.size(); ++id)
    if (id != rows.root) add.release(images[id].node);
}

/// BDT2BDD. The paper joins rows by OR, but the leaves are multiplicities, so they add.
void add_rows(CuddManager& add, const SetList& rows, std::span<const Count> weights) {
  const Order& order = add.variables();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<Level> held = order.path(rows[row]);
    if (!held.empty() && held.back() == 0)
      throw std::invalid_argument("a row has an item that order lacks");
    DdNode* cube = add.constant(weights.empty() ? 1 : weights[row]);
    for (Level level = 1; level <= order.height(); ++level) {
      const bool holds = !held.empty() && held.back() == level;
      if (holds) held.pop_back();
      add.release(std::exchange(
          cube, holds ? add.node(level, cube, add.zero()) : add.node(level, add.zero(), cube)));
    }
    add.add(cube);
  }
}

std::shared_ptr<CuddManager> load(const cudd::Table& table, const Dataset& data,
                                  const ItemOrder& order, bool stream, Budget& budget) {
  require_exact_leaves(data.total_weight());
  const SharedDiagram rows = diagram_of_rows(data, order, budget);
  require_room(*rows, budget);
  return CuddManager::edit(std::make_shared<CuddManager>(table, rows->order), budget,
                           [rows, data, stream](CuddManager& add, Budget& own) {
                             stream ? add_rows(add, data.rows(), data.weights())
                                    : build_bottom_up(*rows, add, own);
                             add.finish();
                           });
}

}  // namespace

Add load_add(const Dataset& data, const AddOptions& options, const Limits& limits) {
  Budget budget(limits);
  return Add(
      load(cudd::find(options.last_resort_library), data, options.order, options.stream, budget));
}

Add Add::reorder(const Limits& limits) const {
  // Before CUDD can first be stopped, it does work that grows with the square of this.
  constexpr std::size_t kMostSifted = 5000;
  if (manager_->items().size() > kMostSifted)
    throw std::invalid_argument("reorder takes up to 5,000 items");
  Budget budget(limits);
  auto copy = load(manager_->cudd, to_dataset(budget.limits()), {.first = order()}, false, budget);
  return Add(
      CuddManager::edit(std::move(copy), budget, [](CuddManager& add, Budget&) { add.sift(); }));
}

struct AddStream::State {
  Budget budget;
  CuddManager::Shared add;  // null once the stream has ended or failed
  Count total_weight = 0;

  CuddManager::Shared take() {
    if (!add) throw std::logic_error("the stream has ended");
    return std::move(add);
  }
};

AddStream::AddStream(std::vector<Item> order, const std::string& last_resort_library,
                     const Limits& limits)
    : state_(new State{Budget(limits), std::make_shared<CuddManager>(
                                           cudd::find(last_resort_library),
                                           std::make_shared<const Order>(std::move(order)))}) {}

AddStream::~AddStream() = default;

void AddStream::push(const SetList& rows, std::span<const Count> weights) {
  if (!weights.empty() && weights.size() != rows.size())
    throw std::invalid_argument("weights must have a value for each row");
  CuddManager::Shared taken = state_->take();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    require_exact_leaves(weights.empty() ? 1 : weights[row]);
    require_exact_leaves(state_->total_weight += weights.empty() ? 1 : weights[row]);
  }
  state_->add = CuddManager::edit(std::move(taken), state_->budget,
                                  [rows, weights = std::vector(weights.begin(), weights.end())](
                                      CuddManager& add, Budget&) { add_rows(add, rows, weights); });
}

Add AddStream::finish() {
  return Add(CuddManager::edit(state_->take(), state_->budget,
                               [](CuddManager& add, Budget&) { add.finish(); }));
}

}  // namespace zdd

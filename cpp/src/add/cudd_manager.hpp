#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "cudd_table.hpp"
#include "diagram/order.hpp"
#include "runtime/budget.hpp"

namespace zdd::detail {

using cudd::DdNode;

/// A CUDD manager with one ADD. Variable `i` is the `i`-th item of the order that it started with.
/// It is changed only inside `edit`.
class CuddManager {
 public:
  /// A node is 32 bytes, and has a share of a unique table.
  static constexpr std::size_t kBytesPerNode = 40;

  CuddManager(const cudd::Table& table, SharedOrder variables)
      : cudd(table), variables_(std::move(variables)) {}
  CuddManager(const CuddManager&) = delete;
  ~CuddManager();

  using Shared = std::shared_ptr<CuddManager>;
  using Work = std::function<void(CuddManager&, Budget&)>;

  /// Runs `work` with CUDD's lock, enough stack for its recursions, and the budget in force. It
  /// hands the manager back, or discards it and throws.
  ///
  /// Some of CUDD's steps cannot be stopped, and take time in proportion to the diagram: sifting
  /// one variable, collecting garbage, counting nodes. So `work` runs on a thread of its own, which
  /// an interrupted call leaves to end that step and free the manager. It must own what it uses.
  static Shared edit(Shared add, Budget& budget, Work work);

  // These return a node that the caller has one reference to.
  DdNode* constant(Count value) {
    return referenced(cudd.addConst(manager_, static_cast<double>(value)));
  }
  /// One look-up, as both children lie below `level` of the starting order.
  DdNode* node(Level level, DdNode* with, DdNode* without);
  void release(DdNode* f) { cudd.RecursiveDeref(manager_, f); }

  /// Adds `f` to the ADD, which starts as 0, and releases it.
  void add(DdNode* f) {
    release(std::exchange(root_, referenced(cudd.addApply(manager_, cudd.addPlus, root_, f))));
    release(f);
  }
  /// Lets go of everything but the ADD.
  void finish();
  void sift();

  DdNode* root() const { return root_; }
  DdNode* zero() const { return zero_; }
  std::uint64_t node_count() const { return node_count_; }
  const Order& variables() const { return *variables_; }
  /// The depth of a node's variable from the root; the number of variables for a leaf.
  std::uint32_t depth(DdNode* f) const;
  /// By depth.
  const std::vector<Item>& items() const { return items_; }

  const cudd::Table cudd;

 private:
  void run(Budget& budget, const Work& work);
  void open();
  DdNode* referenced(DdNode* result);
  void throw_failure();
  static int should_stop(const void* manager);

  SharedOrder variables_;
  cudd::DdManager* manager_ = nullptr;
  DdNode *root_ = nullptr, *zero_ = nullptr;
  std::vector<DdNode*> tests_;  // by variable: 1 where it holds, else 0
  std::vector<std::uint32_t> depths_;
  std::vector<Item> items_;
  std::uint64_t node_count_ = 0;

  // Only during an edit.
  std::function<void()> mind_budget_;
  Budget* budget_ = nullptr;
  std::exception_ptr failure_;
  std::size_t calls_ = 0;
};

}  // namespace zdd::detail

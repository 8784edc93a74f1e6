// Forces the order of events in which a failure could be lost: of two nested teams, the outer one
// hears of it while the inner one is still at work.
#include <iostream>

#include "runtime/team.hpp"
#include "zdd/errors.hpp"

int main() {
  using namespace zdd::detail;
  Budget budget({});
  Team outer(budget, 0), inner(budget, 0);
  std::atomic<bool> has_outer_heard = false;
  const auto wait_for_failure = [&] {
    const std::shared_ptr<void> at_thread_exit(nullptr, [&](void*) { has_outer_heard = true; });
    thread_local const auto kept = at_thread_exit;
    for (;;) budget.check();
  };
  try {
    outer.run([&] {
      outer.spawn(wait_for_failure);
      inner.run([&] {
        inner.spawn([] { throw zdd::TimeLimitError("the first failure"); });
        while (!has_outer_heard) std::this_thread::yield();
      });
    });
  } catch (const zdd::TimeLimitError& error) {
    std::cout << error.what() << '\n';
  }
}

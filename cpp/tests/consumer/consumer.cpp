// Uses each part of the public interface, and prints what it finds.
//
//   consumer SAVED_BY_PYTHON SAVED_HERE
#include <iostream>
#include <zdd/zdd.hpp>

int main(int, char** argv) {
  const zdd::Dataset data = zdd::parse_fimi("4 7 9\n4 7\n4 9\n4\n", "text");
  const zdd::Patterns sets = zdd::mine(data, {.target = zdd::Target::closed, .min_count = 2});
  for (const zdd::Pattern pattern : sets.top(2)) {
    for (const zdd::Item item : pattern.items) std::cout << data.label(item) << ' ';
    std::cout << '(' << pattern.count << ")\n";
  }
  for (const auto method : {zdd::Method::zbdd, zdd::Method::wzdd_pruned, zdd::Method::rowwise})
    std::cout << "same sets: "
              << (zdd::mine(data, {.target = zdd::Target::closed, .min_count = 2, .method = method})
                      .family() == sets.family())
              << '\n';
  for (const zdd::Rule rule : zdd::Rules(sets, {.min_confidence = 1}).top(1))
    std::cout << data.label(rule.antecedent[0]) << " => " << data.label(rule.consequent[0]) << '\n';

  const zdd::Manager::Handle long_sets = [&] {
    zdd::Manager manager(sets.order());
    return (manager.add(zdd::mine(data, {}).family()) - manager.add(sets.family()))
        .filter({.min_length = 2});
  }();
  std::cout << "a handle outlives its manager: " << long_sets.freeze().size() << '\n';
  std::cout << "total weight " << sets.weighted().total() << ", ADD nodes "
            << zdd::sparseness(data).nodes << '\n';
  try {
    std::cout << "CUDD: " << zdd::load_add(data).node_count() << '\n';
  } catch (const zdd::Error&) {
    std::cout << "none\n";
  }

  struct Cancelled {};
  const zdd::Dataset hard(zdd::generate(
      {.rows = 2000, .items = 200, .row_length = 100, .pattern_length = 20, .seed = 0}));
  try {
    zdd::mine(hard, {.min_count = 2}, {.poll = [](double) { throw Cancelled{}; }});
  } catch (const Cancelled&) {
    std::cout << "cancelled\n";
  }

  try {
    for (zdd::Watch watch({.timeout = 0.01});;) watch.tick();
  } catch (const zdd::TimeLimitError&) {
    std::cout << "my own loop timed out\n";
  }

  const zdd::Patterns loaded = std::get<zdd::Patterns>(zdd::load(argv[1]).object);
  std::cout << "loaded " << loaded.size() << ", label " << loaded.data().label(0) << '\n';
  zdd::save({sets}, argv[2]);
}

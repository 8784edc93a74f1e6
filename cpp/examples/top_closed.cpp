// Mines the closed sets of a FIMI file, and prints their number and the best five.
#include <iostream>
#include <string>
#include <zdd/zdd.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: top_closed FILE MIN_COUNT\n";
    return 2;
  }
  const zdd::Dataset data = zdd::read_fimi(argv[1]);
  const zdd::Patterns sets = zdd::mine(
      data, {.target = zdd::Target::closed, .min_count = std::stoull(argv[2])}, {.timeout = 60});
  std::cout << sets.size() << " closed sets\n";
  for (const zdd::Pattern pattern : sets.top(5)) {
    for (const zdd::Item item : pattern.items) std::cout << data.label(item) << ' ';
    std::cout << '(' << pattern.count << ")\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

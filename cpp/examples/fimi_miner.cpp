// A miner with the FIMI contest's conventions, for timing with no interpreter.
//
//   fimi_miner [--closed | --maximal] [--threads N] DATA SUPPORT [OUTPUT]
//
// SUPPORT is a number of rows. It prints the number of sets, and then the number of each length
// from 0 up, one a line. The empty set is included. OUTPUT gets the sets, as in `4 7 9 (31)`.
#include <charconv>
#include <iostream>
#include <string>
#include <vector>
#include <zdd/zdd.hpp>

namespace {

template <class Number>
Number positive(const std::string& text, const std::string& name) {
  Number value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ptr !=
          text.data() + text.size() ||
      value == 0)
    throw std::invalid_argument(name + " must be a positive whole number, not " + text);
  return value;
}

void write(const zdd::Patterns& sets, const std::string& path, const zdd::Limits& limits) {
  zdd::OutputFile file(path);
  zdd::write_lines(sets, [&](std::string_view lines) { file.write(lines); }, {}, limits);
  file.commit();
}

}  // namespace

int main(int argc, char** argv) try {
  zdd::MineOptions options = {.constraints = {}};
  zdd::Limits limits;
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word == "--closed" || word == "--maximal") {
      options.target = word == "--closed" ? zdd::Target::closed : zdd::Target::maximal;
    } else if (word == "--threads" && i + 1 < argc) {
      limits.threads = positive<unsigned>(argv[++i], word);
    } else {
      words.push_back(word);
    }
  }
  if (words.size() != 2 && words.size() != 3)
    throw std::invalid_argument(
        "usage: fimi_miner [--closed | --maximal] [--threads N] DATA SUPPORT [OUTPUT]");
  options.min_count = positive<zdd::Count>(words[1], "SUPPORT");

  const zdd::Patterns sets = zdd::mine(zdd::read_fimi(words[0]), options, limits);
  if (words.size() == 3) write(sets, words[2], limits);
  std::cout << sets.size() << '\n';
  std::size_t next = 0;
  for (const auto& [length, size] : sets.by_length()) {
    for (; next++ < length;) std::cout << "0\n";
    std::cout << size << '\n';
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

// libFuzzer target: the loader, past its checksum, and then the queries on whatever it accepts.
#include <cstdlib>

#include "saved/format.hpp"
#include "support.hpp"

namespace {

const zdd::Limits kLimits = {.timeout = 0.2, .max_memory = 50'000'000, .threads = 1};

void use(const zdd::Dataset& data) { zdd::mine(data, {.target = zdd::Target::closed}, kLimits); }

void use(const zdd::Family& family) {
  family.by_length(kLimits);
  family.maximal(kLimits);
  zdd::Cursor(family, kLimits).next_batch(100);
}

void use(const zdd::WeightedFamily& family) {
  use(family.family(kLimits));
  zdd::Cursor(family, kLimits).next_batch(100);
}

void use(const zdd::Patterns& patterns) {
  zdd::Cursor(patterns, kLimits).next_batch(100);
  patterns.by_count(kLimits);
  patterns.weighted(kLimits);
  patterns.only(zdd::Target::closed, kLimits);
  const zdd::Rules rules(patterns.top(3, kLimits), {.max_consequent = 2});
  rules.top(3, zdd::Measure::p_value, kLimits);
}

void use(const zdd::Rules& rules) {
  zdd::RuleCursor(rules, kLimits).next_batch();
  rules.top({.k = 3, .max_overlap = 0.5}, kLimits);
  rules.recommend(std::vector<zdd::Item>{0, 1}, 3, kLimits);
}

}  // namespace

/// An input is a file without its first 8 and last 4 bytes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::string file = std::string(zdd::kSavedSignature) + std::string(bytes, bytes + size);
  zdd::detail::Budget budget({});
  const std::uint32_t sum = zdd::detail::checksum(file, budget);
  for (int shift = 0; shift < 32; shift += 8) file.push_back(static_cast<char>(sum >> shift));
  try {
    const zdd::Saved saved = zdd::from_bytes(file, "file", kLimits);
    std::visit([](const auto& object) { use(object); }, saved.object);
  } catch (const zdd::Error&) {
  }
  return 0;
}

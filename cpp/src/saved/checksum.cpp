#include <array>
#include <cstring>

#include "saved/format.hpp"

namespace zdd::detail {
namespace {

/// Row `k` has the effect of a byte that `k` more bytes follow, so that eight go at once.
constexpr auto kTables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables = {};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit)
        remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320u : 0);
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

std::uint32_t checksum(std::string_view bytes, Budget& budget) {
  Ticker ticker(budget);
  std::uint32_t sum = ~0u;
  for (std::uint64_t word; bytes.size() >= sizeof word;
       bytes.remove_prefix(sizeof word), ticker.tick()) {
    std::memcpy(&word, bytes.data(), sizeof word);
    word ^= sum;
    sum = 0;
    for (std::size_t k = 0; k < 8; ++k) sum ^= kTables[7 - k][word >> 8 * k & 255];
  }
  for (const char byte : bytes)
    sum = sum >> 8 ^ kTables[0][(sum ^ static_cast<unsigned char>(byte)) & 255];
  return ~sum;
}

}  // namespace zdd::detail

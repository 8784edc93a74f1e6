#include "data/fimi_scan.hpp"

#include "runtime/simd_begin.hpp"

namespace ZDD_SIMD_NAMESPACE {
namespace {

/// One bit for each byte of a block.
struct Classes {
  u64 digits = 0, blanks = 0, line_ends = 0;
};

Classes classify(const u8* block) {
  Classes found;
  for (u32 at = 0; at < kScanBlock; at += kVectorBytes) {
    const Vec<u8> bytes = load(block + at);
    found.digits |= at_least<u8>(splat<u8>(9), bytes - '0') << at;
    found.blanks |= (equal<u8>(bytes, splat<u8>(' ')) | equal<u8>(bytes, splat<u8>('\t'))) << at;
    found.line_ends |= (equal<u8>(bytes, splat<u8>('\n')) | equal<u8>(bytes, splat<u8>('\r')))
                       << at;
  }
  return found;
}

/// The values of the numbers that end in each lane's top byte. `too_long` gains bits where a
/// number fills its lane.
Vec<u64> decode(Vec<u64> text, Vec<u64>& too_long) {
  // Among the bytes allowed, only digits have bit 4. Spread the last other byte over those before.
  Vec<u64> before = ~text & 0x1010101010101010u;
  before |= before >> 8;
  before |= before >> 16;
  before |= before >> 32;
  too_long |= ~before & 0x10;
  const Vec<u64> digits = text & 0x0f0f0f0f0f0f0f0fu & ~(before - (before >> 4));
  const Vec<u16> pairs = (Vec<u16>)digits * (10 * 256 + 1) >> 8;
  const Vec<u64> quads = (Vec<u64>)((Vec<u32>)pairs * (100 * 65536 + 1) >> 16);
  return (Vec<u64>)((Vec<u32>)quads * 10000) + (quads >> 32);  // right in the low 32 bits
}

}  // namespace

bool scan_fimi(const char* text, size_t blocks, ScanOutput& out) {
  constexpr size_t kBatch = 16;  // blocks whose numbers are decoded together
  u64 tails[kBatch * kScanBlock / 2 + kScanBlock] = {};
  ScanOutput to = out;
  const auto* block = reinterpret_cast<const u8*>(text);
  u64 digit_before = block[-1] >= '0' && block[-1] <= '9', strange = 0;
  Vec<u64> too_long = {};
  while (blocks > 0) {
    size_t found = 0;
    for (size_t i = 0; i < kBatch && blocks > 0; ++i, --blocks, block += kScanBlock) {
      const Classes bytes = classify(block);
      strange |= ~(bytes.digits | bytes.blanks | bytes.line_ends);
      const u64 ends = (bytes.digits << 1 | digit_before) & ~bytes.digits;
      digit_before = bytes.digits >> 63;
      for (u64 left = bytes.line_ends; left; left &= left - 1)
        to.line_ends[to.n_line_ends++] =
            to.n_numbers + found + popcount(ends & (left ^ (left - 1)));
      // Eight at a time, wanted or not, so that the loop's length is predictable.
      u64* tail = tails + found;
      for (u64 left = ends; left; tail += 8)
        for (u32 k = 0; k < 8; ++k, left &= left - 1)
          std::memcpy(tail + k, block + lowest_bit(left | u64{1} << 63) - 8, 8);
      found += popcount(ends);
    }
    store(tails + found, Vec<u64>{});
    for (size_t i = 0; i < found; i += kLanes<u64>) {
      typedef u32 Narrow __attribute__((vector_size(kVectorBytes / 2)));
      const Narrow numbers = __builtin_convertvector(decode(load(tails + i), too_long), Narrow);
      std::memcpy(to.numbers + to.n_numbers + i, &numbers, sizeof numbers);
    }
    to.n_numbers += found;
  }
  if (strange || equal<u64>(too_long, Vec<u64>{}) != low_bits(kLanes<u64>)) return false;
  out = to;
  return true;
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"

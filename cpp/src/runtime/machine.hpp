// What the processor and the operating system offer this process.
#pragma once

#include <cstddef>

namespace zdd::detail {

/// A build for tests, in which small inputs meet what large ones do: full caches, growing tables,
/// threads and many parts.
#ifdef ZDD_STRESS
inline constexpr bool kStress = true;
#else
inline constexpr bool kStress = false;
#endif

enum class Simd { baseline, avx2, avx512 };

/// The best level that the processor runs, or the one that `ZDD_SIMD` names.
Simd chosen_simd();

/// Whether bit-extract is a quick instruction. AMD processors before Zen 3 microcode it.
bool has_fast_bit_extract();

/// Bytes that can still be allocated, within a container's limit too.
std::size_t free_memory();

/// The cores that the affinity mask and a container's quota allow.
unsigned usable_cores();

/// Bytes left on the calling thread's stack.
std::size_t free_stack();

/// Hands the system what the allocator has kept of freed memory.
void release_freed_memory();

}  // namespace zdd::detail

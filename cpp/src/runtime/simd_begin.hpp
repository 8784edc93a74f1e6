// Opens the namespace and the instruction set that ZDD_SIMD_LEVEL (0, 1 or 2) selects, until
// simd_end.hpp. A vectorised source file is compiled once for each level.
//
// The instruction set comes from a pragma and not from compiler flags. Shared inline functions and
// the standard library's are defined before this point, so they stay baseline code whichever copy
// the linker keeps. For that reason, include nothing new between the two files.

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define ZDD_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#define ZDD_PUSH_TARGET(features) \
  ZDD_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#else
#define ZDD_PUSH_TARGET(features) ZDD_PRAGMA(GCC push_options) ZDD_PRAGMA(GCC target(features))
#endif

#if ZDD_SIMD_LEVEL == 2
#define ZDD_SIMD_NAMESPACE zdd::detail::avx512
ZDD_PUSH_TARGET(
    "avx2,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi2,avx512vpopcntdq")
#elif ZDD_SIMD_LEVEL == 1
#define ZDD_SIMD_NAMESPACE zdd::detail::avx2
ZDD_PUSH_TARGET("avx2,bmi,bmi2,popcnt")
#else
#define ZDD_SIMD_NAMESPACE zdd::detail::baseline
#endif

#include "runtime/simd.hpp"

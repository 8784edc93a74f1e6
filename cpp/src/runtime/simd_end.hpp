// Closes what simd_begin.hpp opened.
#if ZDD_SIMD_LEVEL > 0 && defined(__clang__)
#pragma clang attribute pop
#elif ZDD_SIMD_LEVEL > 0
#pragma GCC pop_options
#endif

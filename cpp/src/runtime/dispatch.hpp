// Run-time choice among the copies of a function that is compiled for each instruction set.
#pragma once

#include "runtime/machine.hpp"

/// Declares a function in the namespace of each level.
#define ZDD_DECLARE_PER_LEVEL(...) \
  namespace baseline {             \
  __VA_ARGS__;                     \
  }                                \
  namespace avx2 {                 \
  __VA_ARGS__;                     \
  }                                \
  namespace avx512 {               \
  __VA_ARGS__;                     \
  }

/// The copy of such a function to call.
#if ZDD_WIDEST_LEVEL == 2
#define ZDD_DISPATCH(name)                                                                   \
  (::zdd::detail::chosen_simd() == ::zdd::detail::Simd::avx512 ? ::zdd::detail::avx512::name \
   : ::zdd::detail::chosen_simd() == ::zdd::detail::Simd::avx2 ? ::zdd::detail::avx2::name   \
                                                               : ::zdd::detail::baseline::name)
#elif ZDD_WIDEST_LEVEL == 1
#define ZDD_DISPATCH(name)                                                               \
  (::zdd::detail::chosen_simd() == ::zdd::detail::Simd::avx2 ? ::zdd::detail::avx2::name \
                                                             : ::zdd::detail::baseline::name)
#else
#define ZDD_DISPATCH(name) ::zdd::detail::baseline::name
#endif

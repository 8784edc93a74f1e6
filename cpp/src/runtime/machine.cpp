#include "runtime/machine.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>

#include "runtime/quotas.hpp"
#include "zdd/limits.hpp"

namespace zdd {
namespace detail {
namespace {

constexpr std::array<std::string_view, 3> kSimdNames = {"baseline", "avx2", "avx512"};

Simd best_simd() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return Simd::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vbmi2") &&
                      __builtin_cpu_supports("avx512vpopcntdq");
  return avx512 ? Simd::avx512 : Simd::avx2;
#else
  return Simd::baseline;
#endif
}

}  // namespace

Simd chosen_simd() {
  static const Simd best = std::min(best_simd(), static_cast<Simd>(ZDD_WIDEST_LEVEL));
  const char* forced = std::getenv("ZDD_SIMD");
  if (!forced || !*forced) return best;
  const auto index = std::ranges::find(kSimdNames, forced) - kSimdNames.begin();
  if (index == std::ssize(kSimdNames))
    throw std::invalid_argument("ZDD_SIMD must be baseline, avx2 or avx512, not " +
                                std::string(forced));
  if (static_cast<Simd>(index) > best)
    throw std::invalid_argument("ZDD_SIMD asks for " + std::string(forced) +
                                ", which this processor cannot run");
  return static_cast<Simd>(index);
}

bool has_fast_bit_extract() {
#ifdef __x86_64__
  return !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#else
  return false;
#endif
}

std::size_t free_memory() { return std::min(memory_left_in_machine(), memory_left_in_groups()); }

unsigned usable_cores() {
  static const auto quota =
      static_cast<unsigned>(std::min<std::size_t>(cores_in_groups(), UINT_MAX));
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return std::clamp<unsigned>(CPU_COUNT(&allowed), 1, quota);
#endif
  return std::clamp(std::thread::hardware_concurrency(), 1u, quota);
}

std::size_t free_stack() {
#ifdef __linux__
  thread_local const std::uintptr_t lowest = [] {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINTPTR_MAX;
    void* address = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &address, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<std::uintptr_t>(address);
  }();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here > lowest ? here - lowest : 0;
#else
  return 0;
#endif
}

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < (std::size_t{2} << 20)) return;
  static const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t lead = reinterpret_cast<std::uintptr_t>(block) % page;
  madvise(static_cast<char*>(block) - lead, bytes + lead, MADV_HUGEPAGE);
#endif
}

}  // namespace detail

std::string_view simd_level() {
  return detail::kSimdNames[static_cast<std::size_t>(detail::chosen_simd())];
}

}  // namespace zdd

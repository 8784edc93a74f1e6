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
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "zdd/limits.hpp"

namespace zdd {
namespace detail {
namespace {

namespace fs = std::filesystem;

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

/// The number that starts `file`, or that follows the word `key` in it.
std::optional<std::size_t> read_number(const fs::path& file, std::string_view key = {}) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && in >> word && word != key;) {
  }
  std::size_t number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

/// This process's control group and its ancestors: a limit on any of them applies.
std::vector<fs::path> control_groups() {
  std::vector<fs::path> groups = {"/sys/fs/cgroup"};
  std::ifstream in("/proc/self/cgroup");
  for (std::string line; std::getline(in, line);)
    if (line.starts_with("0::/"))
      for (const fs::path& part : fs::path(line.substr(4))) groups.push_back(groups.back() / part);
  return groups;
}

unsigned core_quota() {
  std::size_t cores = std::numeric_limits<unsigned>::max();
  for (const fs::path& group : control_groups()) {
    std::size_t quota = 0, period = 0;
    if (std::ifstream in(group / "cpu.max"); in >> quota >> period && period > 0)
      cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<unsigned>(cores);
}

}  // namespace

Simd chosen_simd() {
  static const Simd best = best_simd();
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

std::size_t free_memory() {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::size_t free = read_number("/proc/meminfo", "MemAvailable:").value_or(installed >> 10) << 10;
  // File cache is left out of a group's use, because the kernel gives it up on demand.
  const auto bound_by = [&](const fs::path& group, const char* limit_file, const char* used_key) {
    if (const auto limit = read_number(group / limit_file)) {
      const std::size_t used = read_number(group / "memory.stat", used_key).value_or(0);
      free = std::min(free, *limit - std::min(*limit, used));
    }
  };
  for (const fs::path& group : control_groups()) bound_by(group, "memory.max", "anon");
  bound_by("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss");
  return free;
}

unsigned usable_cores() {
  static const unsigned quota = core_quota();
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

#include "runtime/quotas.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace zdd::detail {
namespace {

namespace fs = std::filesystem;

/// The number that starts `file`, or that follows the word `key` in it. "max" and -1 are none.
std::optional<std::size_t> read_number(const fs::path& file, std::string_view key = {}) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && in >> word && word != key;) {
  }
  std::int64_t number = 0;
  return in >> number && number >= 0 ? std::optional<std::size_t>(number) : std::nullopt;
}

/// The folders of this process's group and of its ancestors. Version 1 has a tree for each
/// `controller`, and version 2 has one tree, with no name. A container may see only the top folder.
std::vector<fs::path> groups_of(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> groups = {root / "sys/fs/cgroup" / controller};
  std::ifstream in(root / "proc/self/cgroup");  // lines such as 4:cpu,cpuacct:/slurm/job_7
  for (std::string number, controllers, path; std::getline(in, number, ':') &&
                                              std::getline(in, controllers, ':') &&
                                              std::getline(in, path);)
    if (("," + controllers + ",").find("," + controller + ",") != std::string::npos)
      for (const fs::path& part : fs::path(path).relative_path())
        groups.push_back(groups.back() / part);
  return groups;
}

}  // namespace

std::size_t memory_left_in_groups(const fs::path& root) {
  std::size_t left = SIZE_MAX;
  // File cache is left out of a group's use, because the kernel gives it up on demand.
  const auto bound_by = [&](const char* controller, const char* limit_file,
                            std::initializer_list<const char*> uses) {
    for (const fs::path& group : groups_of(root, controller)) {
      auto room = read_number(group / limit_file);
      if (!room) continue;
      for (const char* use : uses)
        *room -= std::min(*room, read_number(group / "memory.stat", use).value_or(0));
      left = std::min(left, *room);
    }
  };
  bound_by("", "memory.max", {"anon", "shmem"});
  bound_by("memory", "memory.limit_in_bytes", {"total_rss", "total_shmem"});
  return left;
}

std::size_t cores_in_groups(const fs::path& root) {
  std::size_t cores = SIZE_MAX;
  const auto bound_by = [&](std::size_t quota, std::size_t period) {
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  };
  for (const fs::path& group : groups_of(root, ""))
    if (std::size_t quota = 0, period = 0; std::ifstream(group / "cpu.max") >> quota >> period)
      bound_by(quota, period);
  for (const fs::path& group : groups_of(root, "cpu"))
    bound_by(read_number(group / "cpu.cfs_quota_us").value_or(0),
             read_number(group / "cpu.cfs_period_us").value_or(0));
  return cores;
}

std::size_t memory_left_in_machine() {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return read_number("/proc/meminfo", "MemAvailable:").value_or(installed >> 10) << 10;
}

}  // namespace zdd::detail

#include "zdd/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <utility>

namespace zdd {
namespace {

namespace fs = std::filesystem;

/// Such a path may lead to a regular file, which is open already and must stay the same one.
bool names_a_descriptor(const fs::path& path) {
  const std::string whole = fs::absolute(path).lexically_normal();
  return whole.starts_with("/dev/std") || whole.starts_with("/dev/fd/") ||
         whole.starts_with("/proc/");
}

/// Where the links from `path` end, whether or not a file is there.
fs::path followed(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  constexpr int kWrite = O_WRONLY | O_CLOEXEC;
  struct stat old = {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  require(exists || errno == ENOENT);
  if (!path_.has_filename() || names_a_descriptor(path_) || (exists && !S_ISREG(old.st_mode))) {
    require((descriptor_ = open(path_.c_str(), kWrite | O_APPEND)) >= 0);
    return;
  }
  require(!exists || access(path_.c_str(), W_OK) == 0);
  const mode_t mode = exists ? old.st_mode & 07777 : 0666;
  target_ = followed(fs::absolute(path_));
  temporary_ = target_.parent_path() / (".zdd-" + std::to_string(std::random_device()()) + ".tmp");
#ifdef O_TMPFILE
  if (access("/proc/self/fd", F_OK) == 0)
    descriptor_ = open(target_.parent_path().c_str(), kWrite | O_TMPFILE, mode);
#endif
  if (descriptor_ < 0) {
    descriptor_ = open(temporary_.c_str(), kWrite | O_CREAT | O_EXCL, mode);
    require(is_named_ = descriptor_ >= 0);
  }
  if (exists) fchmod(descriptor_, mode);  // the umask may have narrowed it; not all disks can
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    require(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::commit() {
  if (!temporary_.empty() && !is_named_) {  // a link cannot replace a file, so it is made beside it
    const std::string own = "/proc/self/fd/" + std::to_string(descriptor_);
    is_named_ = linkat(AT_FDCWD, own.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
    require(is_named_);
  }
  require(close(std::exchange(descriptor_, -1)) == 0);
  if (is_named_) require(rename(temporary_.c_str(), target_.c_str()) == 0);
  is_named_ = false;
}

void OutputFile::discard() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (std::exchange(is_named_, false)) unlink(temporary_.c_str());
}

void OutputFile::require(bool succeeded) {
  if (succeeded) return;
  const std::error_code cause(errno, std::generic_category());
  discard();
  throw fs::filesystem_error("cannot write", path_, cause);
}

}  // namespace zdd

#include "fs/device.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "fs/bytes.hpp"
#include "fs/fail.hpp"

namespace wagner::fs {
namespace {

struct flock describe_lock(short type, Device::Range range) {
  struct flock lock = {};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = static_cast<off_t>(range.offset);
  lock.l_len = static_cast<off_t>(range.bytes);
  return lock;
}

}  // namespace

bool switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

Device::Device(std::filesystem::path path, Access access)
    : path_(std::move(path)), is_read_only_(access == Access::read) {
  // Checked before opening, which can block on a pipe and has effects on some devices.
  struct stat status = {};
  if (stat(path_.c_str(), &status) == 0) {
    is_block_device_ = S_ISBLK(status.st_mode);
    if (!is_block_device_ && !S_ISREG(status.st_mode)) {
      decline("{} is {}; a store is a file or a block device", name(),
              S_ISDIR(status.st_mode) ? "a directory" : "a special file");
    }
  }
  int flags = O_CLOEXEC | (is_read_only_ ? O_RDONLY : O_RDWR);
  if (access == Access::create) flags |= O_CREAT | O_NOFOLLOW;
  if (access == Access::exclusive && is_block_device_) flags |= O_EXCL;
  descriptor_ = open(path_.c_str(), flags, 0666);
  if (descriptor_ < 0 && errno == EBUSY) {
    decline("{} is mounted or otherwise in use by the system; unmount it first", name());
  }
  if (descriptor_ < 0) throw system_failure("open", path_, errno);
  posix_fadvise(descriptor_, 0, 0, POSIX_FADV_RANDOM);  // read-ahead would stay in the cache
}

Device::~Device() {
  close(descriptor_);
}

uint64_t Device::size_bytes() const {
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  if (end < 0) throw system_failure("measure", path_, errno);
  return end;
}

std::string Device::try_direct_io() {
  if (switched_on("WAGNER_NO_DIRECT_IO")) return "WAGNER_NO_DIRECT_IO is set";
  const int flags = fcntl(descriptor_, F_GETFL);
  if (fcntl(descriptor_, F_SETFL, flags | O_DIRECT) != 0) return cause(errno);
  // Some file systems take the flag and refuse the I/O, or want more alignment than a page.
  const Pages page(page_bytes);
  if (pread(descriptor_, page.data(), page_bytes, page_bytes) < 0 && errno == EINVAL) {
    fcntl(descriptor_, F_SETFL, flags);
    return "it refuses blocks of 4 KiB";
  }
  is_direct_ = true;
  return "";
}

int Device::transfer(Direction direction, std::span<std::byte> bytes, uint64_t offset) const {
  for (uint64_t done = 0; done < bytes.size();) {
    const auto position = static_cast<off_t>(offset + done);
    const ssize_t moved = direction == Direction::read
                              ? pread(descriptor_, &bytes[done], bytes.size() - done, position)
                              : pwrite(descriptor_, &bytes[done], bytes.size() - done, position);
    if (moved == 0) return ENODATA;
    if (moved < 0 && errno != EINTR) return errno;
    if (moved > 0) done += moved;
  }
  if (is_direct_) return 0;
  // Only clean pages can be dropped.
  constexpr int write_back =
      SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
  if (direction == Direction::write &&
      sync_file_range(descriptor_, offset, bytes.size(), write_back) != 0 &&
      (errno == EIO || errno == ENOSPC || errno == EDQUOT)) {
    return errno;
  }
  posix_fadvise(descriptor_, offset, bytes.size(), POSIX_FADV_DONTNEED);
  return 0;
}

void Device::read(std::span<std::byte> bytes, uint64_t offset) const {
  const int code = transfer(Direction::read, bytes, offset);
  if (code != 0) throw system_failure("read", path_, code);
}

void Device::write(std::span<std::byte> bytes, uint64_t offset) const {
  const int code = transfer(Direction::write, bytes, offset);
  if (code != 0) throw system_failure("write", path_, code);
}

void Device::sync() const {
  if (fdatasync(descriptor_) != 0) throw system_failure("sync", path_, errno);
  if (!is_direct_) drop_cached_pages();
}

void Device::drop_cached_pages() const {
  posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED);
}

bool Device::is_at_its_path() const {
  struct stat opened = {};
  struct stat named = {};
  return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

void Device::require_within_size_limit(uint64_t bytes) const {
  rlimit limit = {};
  if (is_block_device_ || getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur) return;
  fail(Error::Kind::full, "cannot use {} of {}: {} (ulimit -f allows {})", in_mib(bytes), name(),
       cause(EFBIG), in_mib(limit.rlim_cur));
}

bool Device::preallocate(uint64_t bytes) const {
  require_within_size_limit(bytes);
  // Asked first, since trying would fill the disk under other programs.
  struct statvfs space = {};
  if (fstatvfs(descriptor_, &space) == 0 && space.f_blocks != 0 &&
      bytes > size_bytes() + space.f_bavail * space.f_frsize) {
    fail(Error::Kind::full, "cannot reserve {} for {}: {} ({} free)", in_mib(bytes), name(),
         cause(ENOSPC), in_mib(space.f_bavail * space.f_frsize));
  }
  while (fallocate(descriptor_, 0, 0, bytes) != 0) {
    if (errno == EINTR) continue;
    if ((errno == EOPNOTSUPP || errno == ENOSYS) && ftruncate(descriptor_, bytes) == 0) {
      return false;
    }
    throw system_failure("reserve space for", path_, errno);
  }
  return true;
}

Device::Lock Device::lock(Range range, std::chrono::milliseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  struct flock request = describe_lock(is_read_only_ ? F_RDLCK : F_WRLCK, range);
  while (fcntl(descriptor_, F_OFD_SETLK, &request) != 0) {
    if (errno != EAGAIN && errno != EACCES && errno != EINTR) return Lock::unsupported;
    if (std::chrono::steady_clock::now() >= deadline) return Lock::busy;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return Lock::taken;
}

void Device::unlock(Range range) const {
  struct flock request = describe_lock(F_UNLCK, range);
  fcntl(descriptor_, F_OFD_SETLK, &request);
}

bool Device::is_locked_by_another(Range range) const {
  struct flock request = describe_lock(F_RDLCK, range);
  return fcntl(descriptor_, F_OFD_GETLK, &request) == 0 && request.l_type != F_UNLCK;
}

ProvisionalFile::~ProvisionalFile() {
  if (!path.empty()) unlink(path.c_str());
}

bool is_missing(const std::filesystem::path& path) {
  if (path.empty()) decline("the path of the store is empty");
  std::error_code ignored;
  return std::filesystem::symlink_status(path, ignored).type() ==
         std::filesystem::file_type::not_found;
}

bool names_a_device(const std::filesystem::path& path) {
  const std::string absolute = std::filesystem::absolute(path).lexically_normal();
  return absolute.starts_with("/dev/") && !absolute.starts_with("/dev/shm/");
}

void sync_parent_directory(const std::filesystem::path& path) {
  const std::filesystem::path parent = std::filesystem::absolute(path).parent_path();
  const int directory = open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return;
  fsync(directory);  // some file systems cannot, and there is nothing else to try
  close(directory);
}

}  // namespace wagner::fs

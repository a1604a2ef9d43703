// An open file or block device, with direct I/O where that works.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace wagner::fs {

enum class Direction { read, write };

// Whether an environment variable such as WAGNER_NO_IO_URING is set, to anything but "" or "0".
bool switched_on(const char* variable);

class Device {
 public:
  enum class Access {
    read,
    write,
    create,     // write, and make the file if it is missing
    exclusive,  // write, and refuse a block device that the kernel is using
  };
  struct Range {
    uint64_t offset = 0;
    uint64_t bytes = 0;  // 0 reaches to the end
  };

  Device(std::filesystem::path path, Access access);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return path_.string(); }
  int descriptor() const { return descriptor_; }
  bool is_block_device() const { return is_block_device_; }
  uint64_t size_bytes() const;
  // False once the file has been deleted or moved, even if another has taken its name.
  bool is_at_its_path() const;

  // Bypasses the page cache from now on, or returns why it cannot. Needs two pages of content.
  std::string try_direct_io();
  bool is_direct() const { return is_direct_; }

  // Whole pages at aligned addresses. Returns an errno value, and ENODATA past the end.
  // Leaves nothing in the page cache, where it would count against a job's memory.
  int transfer(Direction direction, std::span<std::byte> bytes, uint64_t offset) const;
  void read(std::span<std::byte> bytes, uint64_t offset) const;
  void write(std::span<std::byte> bytes, uint64_t offset) const;
  void sync() const;
  void drop_cached_pages() const;

  // A write past `ulimit -f` would raise SIGXFSZ, perhaps hours into a run.
  void require_within_size_limit(uint64_t bytes) const;
  // Makes a file this long. Returns false if the file system cannot set the space aside.
  bool preallocate(uint64_t bytes) const;

  // Locks belong to this object, and end with it. They are shared under Access::read.
  enum class Lock { taken, busy, unsupported };
  Lock lock(Range range, std::chrono::milliseconds patience) const;
  void unlock(Range range) const;
  bool is_locked_by_another(Range range) const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_read_only_;
  bool is_block_device_ = false;
  bool is_direct_ = false;
};

// Deletes a file that is being made, unless the path has been cleared.
struct ProvisionalFile {
  std::filesystem::path path;
  ~ProvisionalFile();
};

// A dangling link is not missing.
bool is_missing(const std::filesystem::path& path);
// By its place. A mistyped device must not become a file in the memory behind /dev.
bool names_a_device(const std::filesystem::path& path);

// Makes the creation or renaming of `path` durable.
void sync_parent_directory(const std::filesystem::path& path);

}  // namespace wagner::fs

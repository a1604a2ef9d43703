#include "fs/format.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "fs/fail.hpp"
#include "fs/signature.hpp"
#include "fs/superblock.hpp"

namespace wagner::fs {
namespace {

constexpr uint64_t least_store_bytes = uint64_t{4} << 20;

// The kernel guards a mounted device, but not the file behind a mounted loop device.
void refuse_attached_file(const Device& device) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/sys/block", ignored)) {
    std::string backing;
    std::getline(std::ifstream(entry.path() / "loop" / "backing_file"), backing);
    if (backing.empty() || !std::filesystem::equivalent(backing, device.path(), ignored)) continue;
    decline("{} is in use as /dev/{}, which may be mounted; format that device, or detach it",
            device.name(), entry.path().filename().string());
  }
}

bool starts_with_zeros(const Device& device) {
  std::string head(std::min(device.size_bytes(), uint64_t{1} << 20), '\0');
  device.read(std::as_writable_bytes(std::span(head)), 0);
  return head.find_first_not_of('\0') == std::string::npos;
}

// What formatting would destroy, or nothing.
std::string describe_content(const Device& device) {
  if (std::string signatures = find_signatures(device); !signatures.empty()) return signatures;
  const SuperblockCopies copies = read_superblock_copies(device);
  if (const std::optional<Superblock>& block = copies.first ? copies.first : copies.second) {
    if (block->version != format_version) {
      return fmt::format("a store of format version {}", block->version);
    }
    return block->owner.empty() ? "" : "the unfinished run " + block->owner;
  }
  // Old bytes are usual on a partition. In a file they are somebody's document.
  return device.is_block_device() || starts_with_zeros(device) ? "" : "data that is not a store";
}

void format_device(const Device& device, const FormatOptions& options) {
  if (!device.is_block_device()) refuse_attached_file(device);
  lock_slots(device, slots_range);
  const SuperblockLock turn(device);
  if (const std::string content = options.force ? "" : describe_content(device); !content.empty()) {
    decline("{} holds {}; nothing was changed. To erase it for good, add --force", device.name(),
            content);
  }
  const uint64_t size_bytes = options.size_bytes.value_or(device.size_bytes());
  if (size_bytes < least_store_bytes || size_bytes > max_device_bytes) {
    decline("{} would have {} bytes, and a store has from 4 MiB to 1 EiB{}", device.name(),
            size_bytes, device.is_block_device() ? "" : "; choose a size with --size");
  }
  if (device.is_block_device() && size_bytes > device.size_bytes()) {
    decline("{} has only {}; leave out --size to use all of it", device.name(),
            in_mib(device.size_bytes()));
  }
  if (!device.is_block_device()) device.preallocate(size_bytes);
  wipe_signatures(device);
  if (!device.is_block_device() && ftruncate(device.descriptor(), size_bytes) != 0) {
    throw system_failure("resize", device.path(), errno);
  }
  write_superblock(device, new_superblock(size_bytes));
}

}  // namespace

void format(const std::filesystem::path& path, const FormatOptions& options) {
  if (!is_missing(path)) {
    format_device(Device(path, Device::Access::exclusive), options);
    return;
  }
  if (names_a_device(path)) throw system_failure("open", path, ENOENT);
  if (!options.size_bytes) {
    decline("{} does not exist; to create it as a file, add --size, such as --size 16GiB",
            path.string());
  }
  const Device device(path, Device::Access::create);
  ProvisionalFile unfinished{path};
  format_device(device, options);
  unfinished.path.clear();
  sync_parent_directory(path);
}

}  // namespace wagner::fs

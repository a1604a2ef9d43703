// The first two pages of a device: what it is, whose run it holds, and where the slots lie.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "fs/bytes.hpp"
#include "fs/device.hpp"

namespace wagner::fs {

constexpr uint32_t format_version = 1;
constexpr uint64_t superblocks_bytes = 2 * page_bytes;
constexpr uint32_t max_slots = 512;
constexpr uint64_t max_owner_bytes = 1024;
constexpr uint64_t max_device_bytes = uint64_t{1} << 60;

// The size of each of the two commit areas of a slot that has this much room.
uint64_t commit_area_bytes(uint64_t capacity_bytes);

// One slot's share of a device: two commit areas, then extents.
struct Slice {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  uint64_t area_bytes = 0;

  uint64_t area_offset(int area) const { return offset + area * area_bytes; }
  uint64_t extents_offset() const { return area_offset(2); }
  uint64_t capacity_bytes() const { return bytes > 2 * area_bytes ? bytes - 2 * area_bytes : 0; }
};

struct Superblock {
  uint32_t version = format_version;
  bool is_temporary = false;  // made by a run, which deletes it at its end
  uint64_t id = 0;
  uint64_t size_bytes = 0;

  // A run's claim. `slots` is 0 while the device is free.
  uint32_t slots = 0;
  uint64_t area_bytes = 0;
  std::string owner;
  std::set<uint32_t> started_slots;  // those whose commit areas have been written

  bool operator==(const Superblock&) const = default;
  bool is_claimed() const { return slots != 0; }
  Slice slice(uint32_t slot) const;
  // Sets `slots` and `area_bytes`.
  void divide(uint32_t slot_count);
  void drop_claim();
};

// Free, and with a random id.
Superblock new_superblock(uint64_t size_bytes);

Pages encode(const Superblock& superblock);
// Nothing if it is damaged or makes no sense. Of another version, only `version` is read.
std::optional<Superblock> decode_superblock(std::span<const std::byte> page);

struct SuperblockCopies {
  std::optional<Superblock> first;
  std::optional<Superblock> second;
};
SuperblockCopies read_superblock_copies(const Device& device);
// Refuses what is not a store of this version.
Superblock first_intact(const SuperblockCopies& copies, const Device& device);
// Also searches for other people's data, and refuses a device that has ceased to be a store.
Superblock choose_superblock(const SuperblockCopies& copies, const Device& device);

// Durably. One copy is intact at every moment.
void write_superblock(const Device& device, const Superblock& superblock);

// Ranks that share a device take turns at its superblock.
class SuperblockLock {
 public:
  explicit SuperblockLock(const Device& device);
  SuperblockLock(const SuperblockLock&) = delete;
  SuperblockLock& operator=(const SuperblockLock&) = delete;
  ~SuperblockLock();

 private:
  const Device& device_;
};

// All slots of a device.
constexpr Device::Range slots_range = {superblocks_bytes, 0};

// Refuses a range that is in use. Returns false where the file system has no locks.
bool lock_slots(const Device& device, Device::Range range);

}  // namespace wagner::fs

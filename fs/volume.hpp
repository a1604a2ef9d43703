// One slot of one device, locked for a run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "fs/device.hpp"
#include "fs/fail.hpp"
#include "fs/superblock.hpp"

namespace wagner::fs {

class Volume {
 public:
  // A missing path becomes a file with `capacity_bytes` for each slot. Until start(), that file
  // goes away with the object, and a device that was free stays free.
  Volume(const std::filesystem::path& path, uint64_t capacity_bytes, const StoreOptions& options);
  Volume(const Volume&) = delete;
  Volume& operator=(const Volume&) = delete;

  const Device& device() const { return *device_; }
  uint64_t id() const { return superblock_.id; }
  Slice slice() const { return superblock_.slice(slot_); }

  // Keeps other processes out of the slot.
  void lock(const Warn& warn);
  // Whether the slot's commit areas belong to this run.
  bool is_started() const { return superblock_.started_slots.contains(slot_); }
  // Records durably that they do.
  void start();
  // Enlarges a file that a run created for one slot. Other devices keep their size.
  void grow(uint64_t capacity_bytes);
  // The last slot to be released frees the device, or deletes a file that a run created.
  void release();

 private:
  void create(const std::filesystem::path& path, uint64_t capacity_bytes, const Warn& warn);
  void repair(const Warn& warn);
  void load_claim();

  std::string owner_;
  uint32_t slot_;
  uint32_t slots_;
  std::unique_ptr<Device> device_;
  Superblock superblock_;  // as on the device, but claimed by this run
  ProvisionalFile provisional_;
};

using Volumes = std::vector<std::unique_ptr<Volume>>;

// One for each path, locked.
Volumes open_volumes(const StoreOptions& options);

// What each created file holds, when they share the capacity in whole extents.
uint64_t capacity_share(const StoreOptions& options, uint64_t extent_bytes);

}  // namespace wagner::fs

// What a store holds, and whether it is sound. Nothing here writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "fs/store.hpp"

namespace wagner::fs {

struct Inspection {
  struct File {
    FileId id = 0;
    uint64_t bytes = 0;
    uint64_t extents = 0;
  };
  // As of its newest intact commit. The files may be striped over several devices.
  struct Slot {
    uint32_t number = 0;
    uint64_t generation = 0;
    uint64_t devices = 0;
    uint64_t extent_bytes = 0;
    uint64_t used_bytes = 0;  // on this device
    std::vector<File> files;
  };

  uint32_t version = 0;
  uint64_t size_bytes = 0;
  uint64_t capacity_bytes = 0;  // of all slots, or of one that has the free store to itself
  bool is_open = false;         // in a live process
  std::string owner;            // empty if no run is unfinished
  std::vector<Slot> slots;
  uint64_t checked_bytes = 0;
  std::vector<std::string> damage;
};

enum class Depth {
  metadata,
  extents,  // reads all committed extents on this device, and refuses a store that is open
};

Inspection inspect(const std::filesystem::path& path, Depth depth);

}  // namespace wagner::fs

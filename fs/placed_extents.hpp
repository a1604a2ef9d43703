// A commit's extents as bytes of one device, for checking them outside any open file.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fs/commit.hpp"
#include "fs/superblock.hpp"

namespace wagner::fs {

struct PlacedExtent {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  uint64_t checksum = 0;
  FileId file = 0;

  auto operator<=>(const PlacedExtent&) const = default;
};

// Those on the device with this id, ascending. Nothing if the commit does not belong in the slice.
std::optional<std::vector<PlacedExtent>> place_extents(const Commit& commit, uint64_t device_id,
                                                       Slice slice);

// Reads the extent through `buffer`. Returns what is wrong with it, or "".
std::string find_damage(const Device& device, const PlacedExtent& extent, const Pages& buffer);

}  // namespace wagner::fs

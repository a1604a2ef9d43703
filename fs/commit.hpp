// A commit: the complete table of one slot's files, and the caller's record.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fs/bytes.hpp"
#include "fs/device.hpp"

namespace wagner::fs {

constexpr uint64_t max_devices = 256;
constexpr uint64_t max_extent_bytes = uint64_t{1} << 30;

// Extent n is number n / d on device n % d, of d devices.
using ExtentNumber = uint32_t;

struct Extent {
  ExtentNumber number = 0;
  uint64_t checksum = 0;  // of the pages written so far
};

// Where a file's bytes are.
struct FileMap {
  uint64_t stored_bytes = 0;  // whole pages, padding included
  std::vector<Extent> extents;
  std::vector<uint64_t> gaps;  // ascending offsets; from each, the rest of the page is padding

  uint64_t payload_bytes() const;
};

struct Commit {
  struct File {
    FileId id = 0;
    FileMap map;
  };

  uint64_t generation = 0;
  uint64_t extent_bytes = 0;
  std::vector<uint64_t> device_ids;
  std::string record;
  std::vector<File> files;  // by ascending id

  // Ascending.
  std::vector<ExtentNumber> extent_numbers() const;
};

bool is_extent_size(uint64_t bytes);

Pages encode(const Commit& commit);
// Nothing if it is damaged or contradicts itself.
std::optional<Commit> decode_commit(std::span<const std::byte> frame);
std::optional<Commit> read_commit(const Device& device, uint64_t offset, uint64_t area_bytes);

}  // namespace wagner::fs

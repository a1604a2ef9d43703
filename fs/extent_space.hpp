// Where extents lie, and which of them are free.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "fs/commit.hpp"
#include "fs/volume.hpp"

namespace wagner::fs {

// A removed file's extents wait here until no retained commit refers to them.
class ExtentSpace {
 public:
  struct Place {
    const Device* device;
    uint64_t offset;
  };

  ExtentSpace(const Volumes& volumes, uint64_t extent_bytes);

  uint64_t extent_bytes() const { return extent_bytes_; }
  Place place(ExtentNumber number) const;

  // Everything is free but what these refer to.
  void reset(const Commit& current, const Commit* previous);

  // One more extent for this file, on the device after that of its last if there is room.
  ExtentNumber allocate(const FileMap& file);
  // The current commit refers to the first `committed` of them, which wait for the next reset.
  void release(std::span<const Extent> extents, uint64_t committed);
  // The previous commit is gone.
  void retire_previous();

  // Sets the capacity, the use and its peak.
  void report(Usage& usage) const;

 private:
  // Memory grows with the extents ever used, not with the device.
  struct Stripe {
    const Device* device;
    uint64_t offset;
    uint64_t extents;
    uint64_t touched = 0;  // extents from this one on are free
    std::vector<ExtentNumber> free;
  };

  void make_free(ExtentNumber number);

  uint64_t extent_bytes_;
  mutable std::mutex mutex_;
  std::vector<Stripe> stripes_;
  std::vector<ExtentNumber> held_by_previous_;
  uint64_t next_stripe_ = 0;
  uint64_t capacity_ = 0;
  uint64_t used_ = 0;
  uint64_t peak_ = 0;
};

}  // namespace wagner::fs

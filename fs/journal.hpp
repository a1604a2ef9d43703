// The two commit areas of a slot, mirrored on all its devices.
//
// A commit goes to the area that does not hold the current one, so a crash cannot tear both.
// Between commits the second area holds a copy of the first, which covers a bad sector.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "fs/commit.hpp"
#include "fs/volume.hpp"

namespace wagner::fs {

class Journal {
 public:
  // Finds the intact commits, and mends the areas that are torn or behind. If there are none,
  // writes an empty one with this extent size.
  Journal(const Volumes& volumes, uint64_t extent_bytes, const Warn& warn);

  const Commit& current() const { return *areas_[current_]; }
  // The commit before the current one, while it is retained.
  const Commit* previous() const;

  // Syncs the extents, then makes the commit durable and current.
  void write(Commit commit);
  // Makes the current commit, the previous one or generation 0 the only one.
  void keep_only(uint64_t generation);

 private:
  bool load(const Warn& warn);
  bool fits_devices(const Commit& commit) const;
  void reset(uint64_t extent_bytes);
  void write_other_area(std::shared_ptr<const Commit> commit);

  const Volumes& volumes_;
  std::vector<uint64_t> device_ids_;
  std::array<std::shared_ptr<const Commit>, 2> areas_;
  int current_ = 0;
};

}  // namespace wagner::fs

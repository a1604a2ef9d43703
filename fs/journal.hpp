// The two commit areas of a slot, mirrored on all its devices.
//
// A commit goes to the area that does not hold the last synced one, so a crash cannot tear both.
// Until it is synced it is a draft. Once its predecessor is retired, both areas hold it: that
// covers a bad sector, and proves that its extents reached the disk.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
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

  // Makes the commit current, as a draft. It takes the place of another draft.
  void write(Commit commit);
  // Makes a draft and its extents durable.
  void sync();
  // Makes the current commit, the previous one or generation 0 the only one.
  void keep_only(uint64_t generation);

 private:
  bool load(const Warn& warn);
  bool fits_devices(const Commit& commit) const;
  std::string find_damage_since_previous() const;
  void reset(uint64_t extent_bytes);
  void write_area(int area, std::shared_ptr<const Commit> commit);
  void replace_other_area(std::shared_ptr<const Commit> commit);

  const Volumes& volumes_;
  std::vector<uint64_t> device_ids_;
  std::array<std::shared_ptr<const Commit>, 2> areas_;
  int current_ = 0;
  bool is_draft_ = false;
};

}  // namespace wagner::fs

#include "fs/inspect.hpp"

#include <algorithm>

#include "fs/commit.hpp"
#include "fs/fail.hpp"
#include "fs/placed_extents.hpp"
#include "fs/superblock.hpp"

namespace wagner::fs {
namespace {

class Inspector {
 public:
  Inspector(const Device& device, Depth depth) : device_(device), depth_(depth) {}

  Inspection run() {
    const SuperblockCopies copies = read_superblock_copies(device_);
    block_ = choose_superblock(copies, device_);
    if (!copies.first) note("the first superblock is damaged; the next run restores it");
    if (!copies.second) note("the second superblock is damaged; the next run restores it");
    if (device_.size_bytes() < block_.size_bytes) {
      note("it has shrunk from {} to {} bytes", block_.size_bytes, device_.size_bytes());
    }
    if (block_.owner.empty()) block_.started_slots.clear();  // such a claim has lapsed, or will
    if (!block_.is_claimed()) block_.divide(1);
    found_.version = block_.version;
    found_.size_bytes = block_.size_bytes;
    found_.capacity_bytes = block_.slots * block_.slice(0).capacity_bytes();
    found_.is_open = device_.is_locked_by_another(slots_range);
    found_.owner = block_.owner;
    for (const uint32_t slot : block_.started_slots) visit_slot(slot);
    return std::move(found_);
  }

 private:
  template <typename... Args>
  void note(fmt::format_string<Args...> message, Args&&... args) {
    found_.damage.push_back(fmt::format(message, std::forward<Args>(args)...));
  }

  void visit_slot(uint32_t number) {
    const Slice slice = block_.slice(number);
    Inspection::Slot& slot = found_.slots.emplace_back(Inspection::Slot{.number = number});
    std::vector<PlacedExtent> extents;
    for (const int area : {0, 1}) {
      try {
        const auto commit = read_commit(device_, slice.area_offset(area), slice.area_bytes);
        const auto placed = commit ? place_extents(*commit, block_.id, slice) : std::nullopt;
        if (!placed) {
          note("slot {}: the commit at byte {} is torn or damaged", number,
               slice.area_offset(area));
          continue;
        }
        extents.insert(extents.end(), placed->begin(), placed->end());
        if (commit->generation >= slot.generation) summarize(*commit, placed->size(), slot);
      } catch (const Error& error) {
        note("slot {}: {}", number, error.what());
      }
    }
    if (depth_ == Depth::metadata) return;
    // The two commits share most of their extents.
    std::ranges::sort(extents);
    extents.erase(std::unique(extents.begin(), extents.end()), extents.end());
    for (const PlacedExtent& extent : extents) {
      const std::string complaint = find_damage(device_, extent, buffer_);
      found_.checked_bytes += extent.bytes;
      if (complaint.empty()) continue;
      note("slot {}: the extent at byte {} (file {:#x}) {}", number, extent.offset, extent.file,
           complaint);
    }
  }

  static void summarize(const Commit& commit, uint64_t extents_here, Inspection::Slot& slot) {
    slot.generation = commit.generation;
    slot.devices = commit.device_ids.size();
    slot.extent_bytes = commit.extent_bytes;
    slot.used_bytes = extents_here * commit.extent_bytes;
    slot.files.clear();
    for (const auto& [id, map] : commit.files) {
      slot.files.push_back({id, map.payload_bytes(), map.extents.size()});
    }
  }

  const Device& device_;
  Depth depth_;
  Pages buffer_{uint64_t{1} << 20};
  Superblock block_;
  Inspection found_;
};

}  // namespace

Inspection inspect(const std::filesystem::path& path, Depth depth) {
  Device device(path, Device::Access::read);
  device.try_direct_io();
  if (depth == Depth::extents) lock_slots(device, slots_range);
  return Inspector(device, depth).run();
}

}  // namespace wagner::fs

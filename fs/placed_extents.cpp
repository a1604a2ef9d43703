#include "fs/placed_extents.hpp"

#include <algorithm>

#include "fs/fail.hpp"

namespace wagner::fs {

std::optional<std::vector<PlacedExtent>> place_extents(const Commit& commit, uint64_t device_id,
                                                       Slice slice) {
  const uint64_t width = commit.device_ids.size();
  const uint64_t stripe =
      std::ranges::find(commit.device_ids, device_id) - commit.device_ids.begin();
  if (stripe == width) return std::nullopt;
  std::vector<PlacedExtent> placed;
  for (const auto& [id, map] : commit.files) {
    for (uint64_t index = 0; index < map.extents.size(); ++index) {
      const Extent& extent = map.extents[index];
      if (extent.number % width != stripe) continue;
      const uint64_t start = extent.number / width * commit.extent_bytes;
      if (start + commit.extent_bytes > slice.capacity_bytes()) return std::nullopt;
      const uint64_t rest_bytes = map.stored_bytes - index * commit.extent_bytes;
      placed.push_back({slice.extents_offset() + start, std::min(commit.extent_bytes, rest_bytes),
                        extent.checksum, id});
    }
  }
  std::ranges::sort(placed);
  return placed;
}

std::string find_damage(const Device& device, const PlacedExtent& extent, const Pages& buffer) {
  uint64_t sum = 0;
  for (uint64_t done = 0; done < extent.bytes; done += buffer.size()) {
    const auto piece = buffer.span().first(std::min(buffer.size(), extent.bytes - done));
    const int code = device.transfer(Direction::read, piece, extent.offset + done);
    if (code != 0) return "cannot be read: " + cause(code);
    for (uint64_t page = 0; page < piece.size(); page += page_bytes) {
      sum = add_page(sum, &piece[page]);
    }
  }
  return sum == extent.checksum ? "" : "fails its checksum";
}

}  // namespace wagner::fs

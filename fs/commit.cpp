#include "fs/commit.hpp"

#include <algorithm>

namespace wagner::fs {
namespace {

constexpr std::string_view commit_magic = "WAGNERCM";

// No count is trusted: every loop ends with the input.
std::optional<FileMap> decode_file_map(FieldReader& in, uint64_t extent_bytes) {
  FileMap map;
  map.stored_bytes = in.u64();
  for (uint64_t left = divide_up(map.stored_bytes, extent_bytes); left > 0 && in.good(); --left) {
    map.extents.push_back({.number = in.u32(), .checksum = in.u64()});
  }
  uint64_t next_page = 0;
  for (uint32_t left = in.u32(); left > 0 && in.good(); --left) {
    const uint64_t gap = in.u64();
    if (gap < next_page || gap >= map.stored_bytes || gap % page_bytes == 0) return std::nullopt;
    map.gaps.push_back(gap);
    next_page = round_up(gap, page_bytes);
  }
  if (!in.good() || map.stored_bytes % page_bytes != 0) return std::nullopt;
  return map;
}

}  // namespace

uint64_t FileMap::payload_bytes() const {
  uint64_t bytes = stored_bytes;
  for (const uint64_t gap : gaps) bytes -= page_bytes - gap % page_bytes;
  return bytes;
}

std::vector<ExtentNumber> Commit::extent_numbers() const {
  std::vector<ExtentNumber> numbers;
  for (const File& file : files) {
    for (const Extent& extent : file.map.extents) numbers.push_back(extent.number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

bool is_extent_size(uint64_t bytes) {
  return std::has_single_bit(bytes) && bytes >= page_bytes && bytes <= max_extent_bytes;
}

Pages encode(const Commit& commit) {
  FieldWriter out;
  out.u64(commit.generation);
  out.u64(commit.extent_bytes);
  out.u32(commit.device_ids.size());
  for (const uint64_t id : commit.device_ids) out.u64(id);
  out.text(commit.record);
  out.u64(commit.files.size());
  for (const auto& [id, map] : commit.files) {
    out.u64(id);
    out.u64(map.stored_bytes);
    for (const Extent& extent : map.extents) {
      out.u32(extent.number);
      out.u64(extent.checksum);
    }
    out.u32(map.gaps.size());
    for (const uint64_t gap : map.gaps) out.u64(gap);
  }
  return out.frame(commit_magic);
}

std::optional<Commit> decode_commit(std::span<const std::byte> frame) {
  FieldReader in(frame, commit_magic);
  Commit commit;
  commit.generation = in.u64();
  commit.extent_bytes = in.u64();
  const uint32_t devices = in.u32();
  if (commit.generation >> 63 != 0 || !is_extent_size(commit.extent_bytes)) return std::nullopt;
  if (devices == 0 || devices > max_devices) return std::nullopt;
  while (commit.device_ids.size() < devices) commit.device_ids.push_back(in.u64());
  commit.record = in.text();
  for (uint64_t left = in.u64(); left > 0; --left) {
    const FileId id = in.u64();
    std::optional<FileMap> map = decode_file_map(in, commit.extent_bytes);
    if (!map || (!commit.files.empty() && id <= commit.files.back().id)) return std::nullopt;
    commit.files.push_back({id, std::move(*map)});
  }
  if (!in.good() || in.bytes_left() != 0) return std::nullopt;
  const std::vector<ExtentNumber> numbers = commit.extent_numbers();
  if (std::ranges::adjacent_find(numbers) != numbers.end()) return std::nullopt;
  return commit;
}

std::optional<Commit> read_commit(const Device& device, uint64_t offset, uint64_t area_bytes) {
  Pages frame(page_bytes);
  device.read(frame.span(), offset);
  const uint64_t bytes = announced_frame_bytes(frame.span(), commit_magic);
  if (bytes > area_bytes || offset + bytes > device.size_bytes()) return std::nullopt;
  if (bytes > page_bytes) {
    frame = Pages(bytes);
    device.read(frame.span(), offset);
  }
  return decode_commit(frame.span());
}

}  // namespace wagner::fs

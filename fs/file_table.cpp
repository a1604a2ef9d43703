#include "fs/file_table.hpp"

#include <algorithm>
#include <cstring>

namespace wagner::fs {

FileTable::FileTable(ExtentSpace& space, IoQueue& queue, Monitor& monitor, uint64_t block_bytes,
                     uint64_t queue_bytes)
    : space_(space), monitor_(monitor), writer_(queue, monitor, block_bytes, queue_bytes) {}

template <typename Visit>
void FileTable::for_each_file(Visit visit) {
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    for (auto& [id, file] : shard.files) visit(id, file);
  }
}

void FileTable::append(FileId id, std::span<const std::byte> bytes) {
  Shard& shard = shard_of(id);
  const std::scoped_lock lock(shard.mutex);
  File& file = shard.files[id];
  while (!bytes.empty()) {
    if (file.block == nullptr) begin_block(id, file);
    const uint64_t taken = std::min<uint64_t>(bytes.size(), file.room_bytes - file.filled_bytes);
    std::memcpy(file.block + file.filled_bytes, bytes.data(), taken);
    bytes = bytes.subspan(taken);
    // A page is hashed as soon as it is full, while it is still in the cache.
    uint64_t page = round_down(file.filled_bytes, page_bytes);
    file.filled_bytes += taken;
    file.payload_bytes += taken;
    for (; page + page_bytes <= file.filled_bytes; page += page_bytes) {
      file.checksum = add_page(file.checksum, file.block + page);
    }
    if (file.filled_bytes == file.room_bytes) end_block(file);
  }
}

void FileTable::begin_block(FileId id, File& file) {
  FileMap& map = file.map;
  monitor_.guard([&] {
    if (map.stored_bytes < map.extents.size() * space_.extent_bytes()) return;
    map.extents.push_back({space_.allocate(map)});
  });
  file.block = writer_.borrow();
  // Files grow at the same pace. Their blocks end at different offsets, or all would be full at
  // once and the device would idle in between. No block straddles two extents, so that costs one
  // more write for each extent.
  const bool staggers = space_.extent_bytes() >= 4 * writer_.block_bytes();
  const uint64_t shifted = map.stored_bytes + (staggers ? hash_of(id, 20) * page_bytes : 0);
  file.room_bytes = std::min(writer_.block_bytes() - shifted % writer_.block_bytes(),
                             space_.extent_bytes() - map.stored_bytes % space_.extent_bytes());
  file.checksum = map.extents.back().checksum;
}

void FileTable::end_block(File& file) {
  if (file.block == nullptr) return;
  FileMap& map = file.map;
  const uint64_t bytes = round_up(file.filled_bytes, page_bytes);
  if (bytes > file.filled_bytes) {
    map.gaps.push_back(map.stored_bytes + file.filled_bytes);
    std::memset(file.block + file.filled_bytes, 0, bytes - file.filled_bytes);
    file.checksum = add_page(file.checksum, file.block + bytes - page_bytes);
  }
  map.extents.back().checksum = file.checksum;
  const auto [device, offset] = space_.place(map.extents.back().number);
  writer_.write({file.block, bytes}, *device, offset + map.stored_bytes % space_.extent_bytes(),
                file.pending_writes);
  map.stored_bytes += bytes;
  file.block = nullptr;
  file.filled_bytes = 0;
}

void FileTable::flush() {
  for_each_file([&](FileId, File& file) {
    monitor_.check();
    end_block(file);
  });
  writer_.drain();
}

// A write that is still in flight must not land in an extent that has a new owner.
void FileTable::abandon_writes(File& file) {
  if (file.block != nullptr) writer_.give_back(std::exchange(file.block, nullptr));
  writer_.wait_for(file.pending_writes);
}

void FileTable::remove(FileId id) {
  Shard& shard = shard_of(id);
  const std::scoped_lock lock(shard.mutex);
  auto removed = shard.files.extract(id);
  if (removed.empty()) return;
  File& file = removed.mapped();
  abandon_writes(file);
  space_.release(file.map.extents, file.committed_extents);
}

FileTable::Sizes FileTable::sizes(FileId id) {
  Shard& shard = shard_of(id);
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.files.find(id);
  if (found == shard.files.end()) return {};
  const File& file = found->second;
  return {file.payload_bytes, file.map.stored_bytes + round_up(file.filled_bytes, page_bytes)};
}

std::vector<FileId> FileTable::ids() {
  std::vector<FileId> ids;
  for_each_file([&](FileId id, File&) { ids.push_back(id); });
  std::ranges::sort(ids);
  return ids;
}

FileMap FileTable::settle(FileId id) {
  Shard& shard = shard_of(id);
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.files.find(id);
  if (found == shard.files.end()) return {};
  end_block(found->second);
  writer_.wait_for(found->second.pending_writes);
  return found->second.map;
}

std::vector<Commit::File> FileTable::snapshot() {
  std::vector<Commit::File> files;
  for_each_file([&](FileId id, File& file) {
    file.committed_extents = file.map.extents.size();
    files.push_back({id, file.map});
  });
  std::ranges::sort(files, {}, &Commit::File::id);
  return files;
}

void FileTable::adopt(const Commit& commit) {
  for (const FileId id : ids()) remove(id);
  writer_.drain();
  for (const auto& [id, map] : commit.files) {
    Shard& shard = shard_of(id);
    const std::scoped_lock lock(shard.mutex);
    shard.files[id] = {
        .payload_bytes = map.payload_bytes(), .committed_extents = map.extents.size(), .map = map};
  }
}

}  // namespace wagner::fs

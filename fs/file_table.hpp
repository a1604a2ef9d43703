// The files of an open store, and the path from append() to the queue.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "fs/block_writer.hpp"
#include "fs/commit.hpp"
#include "fs/extent_space.hpp"

namespace wagner::fs {

// Thread-safe.
class FileTable {
 public:
  struct Sizes {
    uint64_t payload_bytes = 0;
    uint64_t stored_bytes = 0;
  };

  FileTable(ExtentSpace& space, IoQueue& queue, Monitor& monitor, uint64_t block_bytes,
            uint64_t queue_bytes);

  void append(FileId id, std::span<const std::byte> bytes);
  void flush();
  void remove(FileId id);

  Sizes sizes(FileId id);
  std::vector<FileId> ids();
  // Flushes this file alone, and says where it is.
  FileMap settle(FileId id);

  // The flushed files, whose extents count as committed from now on.
  std::vector<Commit::File> snapshot();
  // Drops everything else. The caller resets the extent space.
  void adopt(const Commit& commit);

 private:
  struct File {
    std::byte* block = nullptr;  // follows on from map.stored_bytes, inside the last extent
    uint64_t filled_bytes = 0;
    uint64_t room_bytes = 0;
    uint64_t checksum = 0;  // of the last extent, with the block's full pages
    uint64_t payload_bytes = 0;
    uint64_t pending_writes = 0;  // guarded by the writer
    uint64_t committed_extents = 0;
    FileMap map;
  };

  // A shard's lock also guards its files, so that an append takes one lock.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<FileId, File> files;
  };
  static constexpr int shard_bits = 10;

  static uint64_t hash_of(FileId id, int bits) { return id * 0x9e3779b97f4a7c15 >> (64 - bits); }
  Shard& shard_of(FileId id) { return shards_[hash_of(id, shard_bits)]; }
  template <typename Visit>
  void for_each_file(Visit visit);

  void begin_block(FileId id, File& file);
  void end_block(File& file);
  void abandon_writes(File& file);

  ExtentSpace& space_;
  Monitor& monitor_;
  std::array<Shard, 1 << shard_bits> shards_;
  BlockWriter writer_;  // last, since its writes count down in the files
};

}  // namespace wagner::fs

// This rank's parts of a list, in RAM or in the store.
#pragma once

#include <mutex>

#include "engine/memory.hpp"
#include "fs/store.hpp"

namespace wagner {

// A part is named by its key bits. Steps take parts in the order of their *ordinal*, which is
// those bits reversed: finer parts then come in the same order as coarser ones.
struct PartMap {
  int part_bits = 0;
  int rank = 0;
  int ranks = 1;

  uint64_t parts() const { return uint64_t{1} << part_bits; }
  // Its own inverse.
  uint64_t ordinal_of(uint64_t part) const;
  int owner(uint64_t ordinal) const { return static_cast<int>(ordinal % ranks); }
  uint64_t local_parts() const { return (parts() + ranks - 1 - rank) / ranks; }
};

// The files of one list, or of its trail, share the upper bits of their id.
constexpr int file_ordinal_bits = 32;
constexpr fs::FileId first_file_of(int list, bool is_trail) {
  return (2 * static_cast<fs::FileId>(list) + (is_trail ? 1 : 0)) << file_ordinal_bits;
}

class StoredList {
 public:
  struct Piece {
    std::byte* rows;
    size_t count;
  };

  struct Part {
    std::vector<Piece> pieces;  // in RAM, one for each chunk
    // Once a kept part is sorted, where each of its buckets starts.
    std::vector<uint32_t> bucket_starts;
  };

  // Without a store the list is in RAM.
  StoredList(PartMap map, size_t entry_bytes, ChunkPool& pool, fs::Store* store,
             fs::FileId first_file);
  StoredList(const StoredList&) = delete;
  StoredList& operator=(const StoredList&) = delete;
  // Frees the RAM, and leaves the files.
  ~StoredList();

  const PartMap& map() const { return map_; }
  size_t entry_bytes() const { return entry_bytes_; }
  size_t chunk_entries() const { return pool_.chunk_bytes() / entry_bytes_; }
  ChunkPool& pool() const { return pool_; }
  fs::Store* store() const { return store_; }
  fs::FileId file(uint64_t ordinal) const { return first_file_ + ordinal; }

  // These two are safe in any thread. A list in RAM takes over the chunk.
  void adopt(uint64_t ordinal, Piece chunk);
  void append(uint64_t ordinal, std::span<const std::byte> rows) const {
    store_->append(file(ordinal), rows);
  }

  Part& part(uint64_t ordinal) { return parts_[ordinal / map_.ranks]; }
  uint64_t entries(uint64_t ordinal);
  void free_part(uint64_t ordinal);

  // Starts to read a part from the store into `buffer`, and says where it will be.
  std::pair<fs::Store::Read, Piece> start_read(uint64_t ordinal, Buffer& buffer);

 private:
  PartMap map_;
  size_t entry_bytes_;
  ChunkPool& pool_;
  fs::Store* store_;
  fs::FileId first_file_;
  std::mutex mutex_;
  std::vector<Part> parts_;
};

}  // namespace wagner

// The extent filesystem: append-only files in fixed-size extents, with atomic commits.
// docs/store-format.md describes what is on the disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fs/error.hpp"

namespace wagner::fs {

using FileId = uint64_t;

// Of every buffer, offset and length. It suits 512- and 4096-byte sectors alike.
constexpr uint64_t alignment_bytes = 4096;
constexpr uint64_t max_record_bytes = uint64_t{1} << 20;

struct StoreOptions {
  // Extents are striped over these.
  std::vector<std::filesystem::path> paths;
  // Room for this slot's extents in files that a Store creates, all paths together. Such a file
  // grows if it is opened with more. A formatted device or file is always used whole.
  uint64_t capacity_bytes = 0;
  // A power of two, 4 KiB and up. A resumed run keeps the size that it began with.
  uint64_t extent_bytes = uint64_t{1} << 20;
  // A power of two, from 4 KiB to an extent. One block is held for each file being appended to.
  uint64_t block_bytes = uint64_t{64} << 10;
  // The bound on full blocks in flight.
  uint64_t queue_bytes = uint64_t{16} << 20;
  // The ranks of a machine share a formatted device in equal slices.
  int slot = 0;
  int slots = 1;
  // The run's id. A store that holds another owner's unfinished run is refused.
  // A claim without an owner keeps others out only while the store is open.
  std::string owner;
  // Hears of each fallback once, and of damage that the store could work round.
  std::function<void(const std::string&)> warn;
};

struct Usage {
  uint64_t capacity_bytes = 0;
  uint64_t used_bytes = 0;      // includes what only a retained commit refers to
  uint64_t retained_bytes = 0;  // what retire_previous would free
  uint64_t peak_bytes = 0;
  uint64_t bytes_written = 0;
  uint64_t bytes_read = 0;
  double wait_seconds = 0;  // summed over the threads that waited
};

// Different files may be appended to, read and removed from any threads at once, and many threads
// may append to one file. flush, discard and the calls that change commits must run alone, though
// reads may be in flight.
//
// After a Kind::full or Kind::io error, every call that can do I/O throws that error again.
// Kind::corrupt concerns one file, and leaves the store usable so that the file can be rebuilt.
class Store {
 public:
  // A read in flight. It must not outlive its store.
  class Read {
   public:
    Read();
    Read(Read&&) noexcept;
    Read& operator=(Read&&) noexcept;
    ~Read();  // waits silently

    // Verifies the checksums, and leaves the file's bytes at the start of the buffer.
    void wait();

   private:
    friend class Store;
    class State;
    std::unique_ptr<State> state_;
  };

  // Creates a missing path as a preallocated file; anything else must be a formatted store.
  // Opens at the newest intact commit.
  explicit Store(const StoreOptions& options);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  // Creates the file on first use. Blocks while the queue is full.
  void append(FileId file, std::span<const std::byte> bytes);
  // Writes all partial blocks, padded to the alignment, and waits.
  void flush();

  // Zero for an unknown file.
  uint64_t size(FileId file) const;
  // The size, and the padding of every flush.
  uint64_t read_buffer_bytes(FileId file) const;
  // Starts to read a whole flushed file into an aligned buffer.
  Read read(FileId file, std::span<std::byte> buffer);

  // Extents that no retained commit refers to are free at once. The id may be used again.
  // Reads of the file must have been waited for.
  void remove(FileId file);
  // Ascending.
  std::vector<FileId> files() const;

  // Flushes, records all files and the record, and returns the new generation: one more than the
  // last. A draft outlasts its process, but after a power cut the store may open at the last synced
  // commit. That one stays intact; an earlier draft is replaced.
  uint64_t draft(const std::string& record);
  // Makes a draft durable.
  void sync();
  // Both at once.
  uint64_t commit(const std::string& record);
  // Syncs, and frees what only the previous commit refers to.
  void retire_previous();
  // Of the intact commits, ascending. A fresh store has none.
  std::vector<uint64_t> generations() const;
  // Adopts that commit, or emptiness for 0, and durably forgets every other.
  void roll_back(uint64_t generation);
  std::string record() const;

  // Deletes the files that a Store created, and marks a formatted device or file as free.
  void discard();

  Usage usage() const;
  uint64_t extent_bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// What one slot can hold, rounded down.
// Locks and changes nothing.
uint64_t formatted_capacity_bytes(const std::filesystem::path& path, int slots);

// What a created file takes beyond its capacity, which is rounded up to whole extents.
uint64_t overhead_bytes(uint64_t capacity_bytes, uint64_t extent_bytes);

}  // namespace wagner::fs

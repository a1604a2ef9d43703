// The second pass of the radix sort: from a part's pieces to buckets that fit the cache.
#pragma once

#include <functional>

#include "engine/batch.hpp"
#include "engine/stored_list.hpp"

namespace wagner {

struct SortedPart {
  Rows rows;
  std::vector<uint32_t> starts;  // of each bucket, and the end

  size_t size() const { return starts.back(); }
};

class PartSorter {
 public:
  using Pieces = std::span<const StoredList::Piece>;
  // Works out the keys of up to batch_entries rows that do not hold theirs.
  using KeySource = std::function<void(Rows rows, size_t count, uint64_t* keys)>;

  explicit PartSorter(MemoryBudget& budget) : rows_(budget), digits_(budget) {}

  // A counting sort on the first `bucket_bits` of each key. The result stays until the next call.
  void split(Pieces pieces, size_t entry_bytes, int bucket_bits, const KeySource& keys,
             SortedPart& sorted);
  // Only puts the pieces together, and returns their rows.
  Rows concatenate(Pieces pieces, size_t entry_bytes);

 private:
  Buffer rows_, digits_;
  std::vector<uint32_t> next_;
};

// Throws Skew for a part that 31 bits cannot number.
size_t count_rows(PartSorter::Pieces pieces);

// Stores the sorted rows in the pieces that they came from.
void write_back(const SortedPart& sorted, PartSorter::Pieces pieces, size_t entry_bytes);

}  // namespace wagner

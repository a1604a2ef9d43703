// One side of a join: its parts, loaded or made, sorted into buckets, with their values.
#pragma once

#include <optional>

#include "engine/leaf_source.hpp"
#include "engine/part_sorter.hpp"
#include "engine/positions.hpp"

namespace wagner {

// What the threads of a step share of one input.
struct InputSource {
  // `value_bit` and `bits` give the window of the value that the join reads.
  InputSource(const Context& context, int its_list, StoredList* its_parts, StoredList* its_trail,
              int its_bucket_bits, int value_bit, int bits);

  const List& list;
  const ListGeometry& geometry;
  StoredList* parts;  // none for a leaf that is made on demand
  StoredList* trail;
  int bucket_bits;
  int window_shift;           // of the window within a stored value
  bool gives_column = false;  // a window of one word is copied into an array of its own
  // Values are worked out for so many neighbouring buckets at once that their tables stay cached.
  uint64_t stretch_buckets = 1;
  std::optional<LeafSource> leaf;
  std::optional<Recomputer> bucket_keys, values;
};

// A thread's buffers for one side. They outlast a step, so that rounds allocate nothing.
struct InputBuffers {
  explicit InputBuffers(MemoryBudget& budget) : loaded(budget), values(budget), sorter(budget) {}
  Buffer loaded, values;
  PartSorter sorter;
};

struct Bucket {
  Rows rows;
  Rows values;
  size_t count = 0;
  uint32_t first = 0;  // of its part
};

class JoinInput {
 public:
  JoinInput(const InputSource& source, InputBuffers& buffers);

  // Starts to read a part that is in the store. The last part that was loaded stays usable.
  void prefetch(uint64_t ordinal);
  // Sorts the part, and frees it if it is in RAM and not kept. Returns its size.
  size_t load(uint64_t ordinal, uint64_t part);
  // Stays usable until the next call.
  Bucket bucket(uint64_t number);

 private:
  void make(uint64_t part);
  void sort(PartSorter::Pieces pieces);
  void load_from_ram(uint64_t ordinal);
  void work_out_values(uint64_t stretch);
  void write_trail(uint64_t ordinal) const;

  const InputSource& source_;
  InputBuffers& buffers_;
  size_t entry_bytes_;
  std::optional<LeafSource::Scratch> scratch_;
  std::optional<std::pair<fs::Store::Read, StoredList::Piece>> read_;
  SortedPart sorted_;
  std::optional<uint64_t> stretch_;  // the first bucket of those whose values are at hand
  Rows stretch_values_;
};

}  // namespace wagner

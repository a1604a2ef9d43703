// Vector kernels on the columns of a batch. They serve entries of any width and layout.
#pragma once

#include <span>
#include <vector>

#include "engine/batch.hpp"
#include "problems/shape.hpp"

namespace wagner {

// Copies fields between two bit strings. Bits that no field covers become zero.
class Packer {
 public:
  struct Move {
    uint64_t mask;
    uint32_t from_word, to_word;
    uint8_t from_shift, to_shift;
    bool straddles;  // reads two words
    bool is_first;   // of its output word
  };

  // Fields must be added in the order of `to_bit`, without a gap of a whole word.
  void add(size_t from_bit, size_t to_bit, size_t bits);
  void apply(Columns from, size_t count, Columns to) const;

 private:
  std::vector<Move> moves_;
};

// sums += terms, or sums -= terms, in the group.
void accumulate(Group group, bool subtract, Columns terms, size_t words, size_t count,
                Columns sums);
void add_constant(Group group, std::span<const uint64_t> constant, size_t count, Columns sums);

// The sum of a fixed mix of each key's bits under `mask`, which has at most 16.
uint64_t checksum_of(const uint64_t* keys, size_t count, uint64_t mask);

// False if no value is zero on its first `bits` bits, and seldom otherwise.
bool may_have_zero(Columns values, int bits, size_t count);

// Lists the words in which no byte has more than `max_weight` ones, and returns how many.
size_t select_light(const uint64_t* words, size_t count, int max_weight, uint32_t* selected);

// A field of a row that indexes a table.
struct Lookup {
  const void* table;
  uint64_t mask;
  uint32_t byte;
  uint32_t shift;
};

// sums[i] = start ^ the table entry of each field of row i. Narrow tables have 32-bit entries.
void xor_lookups(std::span<const Lookup> lookups, bool are_narrow, Rows rows, size_t count,
                 uint64_t start, uint64_t* sums);

// For bytes that nobody reads soon. Other threads may see them only after finish_copies.
void copy_past_cache(std::span<const std::byte> bytes, std::byte* target);
void finish_copies();

}  // namespace wagner

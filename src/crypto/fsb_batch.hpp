// The FSB hash of `prefix || index` for many indices. The index lies in the last block, whose
// chaining value is fixed, so the last state is a sum of one table row for each 5 or 6 index bits.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crypto/indexed_tail.hpp"
#include "crypto/library_hash.hpp"
#include "crypto/whirlpool_batch.hpp"

namespace wagner {

class FsbBatch {
 public:
  // Digests lie this far apart in the output. They are cut to this length, and bytes past the end
  // of a shorter one mean nothing.
  static constexpr size_t stride_bytes = whirlpool_start_bytes;

  // How many bytes a prefix must grow for the index and the padding to share a block.
  static size_t filler_bytes(int variant, size_t prefix_bytes, size_t index_bytes);

  // The prefix needs no filler. An index is little-endian in `index_bytes`, from 1 to 12 (to 9 for
  // FSB48), and must fit them.
  FsbBatch(int variant, std::span<const uint8_t> prefix, size_t index_bytes);

  void hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const;
  // With libgcrypt's Whirlpool, which is quicker for a single message. Fills
  // LibraryHash::max_digest_bytes.
  void hash_one(__uint128_t index, std::span<uint8_t> digest) const;

 private:
  static constexpr size_t most_state_words = 32;

  void final_state(__uint128_t index, uint64_t* state) const;

  LibraryHash whirlpool_;
  size_t state_bytes_;
  size_t row_words_;
  int selector_bits_;
  int lead_bits_;  // of the first selector, which belong to the prefix
  size_t selectors_;
  std::vector<uint64_t> rows_;  // by selector, then by its value
};

}  // namespace wagner

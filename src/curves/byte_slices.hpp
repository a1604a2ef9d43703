// 32 polynomials with their bytes transposed: slice k holds byte k of each. A byte shuffle then
// looks up four bits of all of them, which makes a change of basis several times cheaper than
// tables in memory. See avx2_blocks.hpp for how to include this.
#pragma once

#include <array>
#include <vector>

#include "curves/avx2_blocks.hpp"
#include "curves/linear_map.hpp"

namespace wagner::curves {

// The last is room for a shift.
using Slices = std::array<Blocks, 18>;

HWY_INLINE Blocks every_byte(uint8_t value) {
  return blocks(_mm256_set1_epi8(static_cast<char>(value)));
}

// Of the first 16 vectors, as a square of bytes in each block.
HWY_INLINE void transpose(Slices& rows) {
  WAGNER_UNROLL for (int round = 0; round < 4; ++round) {
    Slices mixed;
    WAGNER_UNROLL for (size_t i = 0; i < 8; ++i) {
      mixed[2 * i] = blocks(_mm256_unpacklo_epi8(raw(rows[i]), raw(rows[i + 8])));
      mixed[2 * i + 1] = blocks(_mm256_unpackhi_epi8(raw(rows[i]), raw(rows[i + 8])));
    }
    WAGNER_UNROLL for (size_t i = 0; i < 16; ++i) rows[i] = mixed[i];
  }
}

// Half h of element e of a ring becomes byte 16 h + e of the slices.
template <typename Ring>
HWY_INLINE void slice(const typename Ring::Element* elements, Slices& slices) {
  WAGNER_UNROLL for (size_t i = 0; i < 16; ++i) slices[i] = elements[i].low;
  transpose(slices);
  if constexpr (Ring::bytes > 16) {
    Blocks first{}, second{};
    WAGNER_UNROLL for (size_t i = 0; i < 8; ++i) {
      first |= elements[i].top << 8 * i;
      second |= elements[i + 8].top << 8 * i;
    }
    slices[16] = middle(first, second);
  }
}

template <typename Ring>
HWY_INLINE void unslice(Slices& slices, typename Ring::Element* elements) {
  transpose(slices);
  WAGNER_UNROLL for (size_t i = 0; i < 16; ++i) {
    elements[i].low = slices[i];
    if constexpr (Ring::bytes > 16) elements[i].top = byte_twice(slices[16], i);
  }
}

// The number of set bits of each polynomial, a byte for each.
HWY_INLINE Blocks weights(const Slices& slices, size_t count) {
  const Blocks bits = blocks_of(0x0302020102010100, 0x0403030203020201);
  Blocks sum{};
  for (size_t i = 0; i < count; ++i) {
    sum += pick_bytes(bits, slices[i] & every_byte(15)) +
           pick_bytes(bits, slices[i] >> 4 & every_byte(15));
  }
  return sum;
}

// Shifts each polynomial up by its own byte of `bits`, 0 to 7, from `count` slices into one more.
HWY_INLINE void shift_up(Slices& slices, size_t count, Blocks bits) {
  // Multiplying by 2^bits leaves a byte and its carry in 16 bits: even and odd bytes go apart.
  const Blocks low = blocks(_mm256_set1_epi16(255));
  const Blocks factors = pick_bytes(blocks_of(0x8040201008040201, 0), bits);
  const __m256i even_factors = raw(factors & low), odd_factors = raw(factors >> 8 & low);
  Blocks carries{};
  for (size_t i = 0; i < count; ++i) {
    const __m256i even = _mm256_mullo_epi16(raw(slices[i] & low), even_factors);
    const __m256i odd = _mm256_mullo_epi16(_mm256_srli_epi16(raw(slices[i]), 8), odd_factors);
    slices[i] = (blocks(even) & low) | blocks(_mm256_slli_epi16(odd, 8)) | carries;
    carries = blocks(_mm256_srli_epi16(even, 8)) | (blocks(odd) & ~low);
  }
  slices[count] = carries;
}

// A linear map from up to 18 slices to up to 17.
class SlicedMap {
 public:
  SlicedMap(const Columns& columns, size_t output_count)
      : input_count_((columns.size() + 7) / 8),
        output_count_(output_count),
        tables_(2 * input_count_) {
    const LinearMap map(columns);
    for (size_t nibble = 0; nibble < tables_.size(); ++nibble) {
      for (uint64_t value = 0; value < 16; ++value) {
        const Words image = map(Polynomial{value} << static_cast<int>(4 * nibble)).words();
        for (size_t byte = 0; byte < most_outputs; ++byte) {
          tables_[nibble][byte][value] = static_cast<uint8_t>(image[byte / 8] >> byte % 8 * 8);
        }
      }
    }
  }

  // The sums of one pass stay in registers.
  HWY_NOINLINE void apply(const Slices& input, Slices& output) const {
    pass<0, 9>(input, output);
    if (output_count_ > 9) pass<9, most_outputs - 9>(input, output);
  }

 private:
  static constexpr size_t most_outputs = 17;
  using Table = std::array<uint8_t, 16>;

  template <size_t First, size_t Count>
  HWY_INLINE void pass(const Slices& input, Slices& output) const {
    std::array<Blocks, Count> sums{};
    for (size_t i = 0; i < input_count_; ++i) {
      const Blocks low = input[i] & every_byte(15), high = input[i] >> 4 & every_byte(15);
      WAGNER_UNROLL for (size_t k = 0; k < Count; ++k) {
        sums[k] ^=
            look_up(tables_[2 * i][First + k], low) ^ look_up(tables_[2 * i + 1][First + k], high);
      }
    }
    WAGNER_UNROLL for (size_t k = 0; k < Count; ++k) output[First + k] = sums[k];
  }

  HWY_INLINE static Blocks look_up(const Table& table, Blocks nibbles) {
    const __m128i row = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data()));
    return pick_bytes(blocks(_mm256_broadcastsi128_si256(row)), nibbles);
  }

  size_t input_count_, output_count_;
  std::vector<std::array<Table, most_outputs>> tables_;  // for each nibble of the input
};

}  // namespace wagner::curves

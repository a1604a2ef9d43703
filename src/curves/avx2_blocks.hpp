// AVX2 vectors as two blocks of two words. Highway 1.0 has no VPCLMULQDQ without AVX-512.
//
// Include this between HWY_PUSH_ATTRIBUTES("avx2,pclmul") and HWY_POP_ATTRIBUTES, and every header
// that other units share before them.
#pragma once

#include <hwy/base.h>
#include <immintrin.h>

#include <cstdint>

namespace wagner::curves {

using Blocks = uint64_t __attribute__((vector_size(32)));

HWY_INLINE __m256i raw(Blocks a) {
  return reinterpret_cast<__m256i>(a);
}
HWY_INLINE Blocks blocks(__m256i a) {
  return reinterpret_cast<Blocks>(a);
}
HWY_INLINE Blocks blocks_of(uint64_t low, uint64_t high) {
  return Blocks{low, high, low, high};
}

// These move words within each block.
HWY_INLINE Blocks up(Blocks a) {
  return blocks(_mm256_slli_si256(raw(a), 8));
}
HWY_INLINE Blocks down(Blocks a) {
  return blocks(_mm256_srli_si256(raw(a), 8));
}
HWY_INLINE Blocks middle(Blocks lower, Blocks upper) {
  return blocks(_mm256_alignr_epi8(raw(upper), raw(lower), 8));
}

// The bytes of each block at these places. A place with its top bit set gives zero.
HWY_INLINE Blocks pick_bytes(Blocks a, Blocks places) {
  return blocks(_mm256_shuffle_epi8(raw(a), raw(places)));
}
HWY_INLINE Blocks byte_twice(Blocks a, uint64_t place) {
  return pick_bytes(a, blocks_of(~uint64_t{255} | place, ~uint64_t{255} | place));
}

// Which word of each operand is multiplied.
enum WordChoice { low_words = 0x00, high_by_low = 0x01, high_words = 0x11 };

// PCLMULQDQ, on one block after the other.
struct NarrowCarryless {
  template <int Choice>
  HWY_INLINE static __m256i product(__m256i a, __m256i b) {
    return _mm256_set_m128i(
        _mm_clmulepi64_si128(_mm256_extracti128_si256(a, 1), _mm256_extracti128_si256(b, 1),
                             Choice),
        _mm_clmulepi64_si128(_mm256_castsi256_si128(a), _mm256_castsi256_si128(b), Choice));
  }
};

// VPCLMULQDQ. It is spelled out so that both multipliers compile under the same attributes.
struct WideCarryless {
  template <int Choice>
  HWY_INLINE static __m256i product(__m256i a, __m256i b) {
    __m256i result;
    asm("vpclmulqdq %3, %2, %1, %0" : "=x"(result) : "x"(a), "x"(b), "i"(Choice));
    return result;
  }
};

template <typename Multiplier, WordChoice Choice>
HWY_INLINE Blocks carryless(Blocks a, Blocks b) {
  return blocks(Multiplier::template product<Choice>(raw(a), raw(b)));
}

}  // namespace wagner::curves

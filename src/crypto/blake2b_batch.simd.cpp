#include "crypto/blake2b_batch.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crypto/blake2b_batch.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint64_t>;
using Words = hn::Vec<Tag>;
using Tail = IndexedTail<uint64_t>;
constexpr size_t lanes = hn::MaxLanes(Tag{});

constexpr std::array<uint64_t, 8> initial_words{
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// The order of the message words in each round, one hex digit each.
constexpr std::array<uint64_t, 10> word_orders{
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

template <int bits>
HWY_INLINE Words rotate(Words words) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (bits % 8 == 0) {
    constexpr uint64_t order = std::rotr(uint64_t{0x0706050403020100}, bits);
    constexpr uint64_t next = order + 0x0808080808080808;
    return Words{_mm256_shuffle_epi8(words.raw, _mm256_set_epi64x(next, order, next, order))};
  }
#endif
  return hn::RotateRight<bits>(words);
}

template <int first_bits, int second_bits>
HWY_INLINE void half_mix(Words& a, Words& b, Words& c, Words& d, Words message) {
  a = hn::Add(hn::Add(a, message), b);
  d = rotate<first_bits>(hn::Xor(d, a));
  c = hn::Add(c, d);
  b = rotate<second_bits>(hn::Xor(b, c));
}

HWY_NOINLINE void compress(Words* state, const uint64_t* block, uint64_t bytes_so_far, bool last) {
  const Tag tag;
  Words work[16];
  for (size_t i = 0; i < 8; ++i) {
    work[i] = state[i];
    work[8 + i] = hn::Set(tag, initial_words[i]);
  }
  work[12] = hn::Set(tag, initial_words[4] ^ bytes_so_far);
  work[14] = hn::Set(tag, last ? ~initial_words[6] : initial_words[6]);
#pragma GCC unroll 12
  for (size_t round = 0; round < 12; ++round) {
#pragma GCC unroll 8
    for (size_t step = 0; step < 8; ++step) {
      const size_t slant = step / 4;  // four columns, then four diagonals
      Words& a = work[step % 4];
      Words& b = work[4 + (step + slant) % 4];
      Words& c = work[8 + (step + 2 * slant) % 4];
      Words& d = work[12 + (step + 3 * slant) % 4];
      const uint64_t pair = word_orders[round % 10] >> (56 - 8 * step);
      half_mix<32, 24>(a, b, c, d, hn::Load(tag, block + (pair >> 4 & 15) * lanes));
      half_mix<16, 63>(a, b, c, d, hn::Load(tag, block + (pair & 15) * lanes));
    }
  }
  for (size_t i = 0; i < 8; ++i) state[i] = hn::Xor(state[i], hn::Xor(work[i], work[8 + i]));
}

// `words` holds the parameter block before, and the midstate after.
void absorb_blake2b(std::array<uint64_t, 8>& words, std::span<const uint8_t> blocks) {
  Words state[8];
  for (size_t i = 0; i < 8; ++i) state[i] = hn::Set(Tag{}, words[i] ^ initial_words[i]);
  for (size_t done = 0; done < blocks.size(); done += Tail::block_bytes) {
    Tail block;
    std::copy_n(&blocks[done], Tail::block_bytes, block.bytes.begin());
    compress(state, TailLanes<uint64_t, lanes, false>(block).block(0), done + Tail::block_bytes,
             false);
  }
  for (size_t i = 0; i < 8; ++i) words[i] = hn::GetLane(state[i]);
}

void finish_blake2b(const std::array<uint64_t, 8>& midstate, uint64_t absorbed_bytes,
                    const Tail& tail, const IndexBatch& indices, uint8_t* digests) {
  TailLanes<uint64_t, lanes, false> message(tail);
  for (size_t first = 0; first < indices.low.size(); first += lanes) {
    const size_t count = message.load(indices, first);
    Words state[8];
    for (size_t i = 0; i < 8; ++i) state[i] = hn::Set(Tag{}, midstate[i]);
    if (tail.blocks == 2) {
      compress(state, message.block(0), absorbed_bytes + Tail::block_bytes, false);
    }
    compress(state, message.block(tail.blocks - 1), absorbed_bytes + tail.message_bytes(), true);

    HWY_ALIGN uint64_t words[8][lanes];
    for (size_t i = 0; i < 8; ++i) hn::Store(state[i], Tag{}, words[i]);
    for (size_t lane = 0; lane < count; ++lane, digests += Blake2bBatch::stride_bytes) {
      for (size_t i = 0; i < 8; ++i) store_little(digests + 8 * i, words[i][lane]);
    }
  }
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(absorb_blake2b);
HWY_EXPORT(finish_blake2b);

Blake2bBatch::Blake2bBatch(std::span<const uint8_t> prefix, size_t index_bytes, size_t digest_bytes,
                           std::span<const uint8_t> personalization)
    : midstate_{0x01010000 | digest_bytes} {
  assert(index_bytes >= 1 && index_bytes <= 16 && digest_bytes >= 1 && digest_bytes <= 64 &&
         personalization.size() <= 16);
  for (size_t i = 0; i < personalization.size(); ++i) {
    midstate_[6 + i / 8] |= uint64_t{personalization[i]} << (8 * (i % 8));
  }
  const std::span<const uint8_t> whole_blocks = tail_.take_end(prefix, index_bytes);
  tail_.blocks = tail_.message_bytes() > tail_.block_bytes ? 2 : 1;
  absorbed_bytes_ = whole_blocks.size();
  HWY_DYNAMIC_DISPATCH(absorb_blake2b)(midstate_, whole_blocks);
}

void Blake2bBatch::hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const {
  assert(digests.size() >= indices.low.size() * stride_bytes);
  HWY_DYNAMIC_DISPATCH(finish_blake2b)(midstate_, absorbed_bytes_, tail_, indices, digests.data());
}

}  // namespace wagner
#endif

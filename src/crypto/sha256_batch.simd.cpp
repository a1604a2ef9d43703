#include "crypto/sha256_batch.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crypto/sha256_batch.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint32_t>;
using Words = hn::Vec<Tag>;
using Tail = IndexedTail<uint32_t>;
constexpr size_t lanes = hn::MaxLanes(Tag{});

// The first 32 bits after the point of the square or cube roots of the first primes.
template <size_t count>
constexpr std::array<uint32_t, count> prime_roots(int degree) {
  std::array<uint32_t, count> roots{};
  for (uint32_t number = 2, found = 0; found < count; ++number) {
    uint32_t divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor < number) continue;
    __uint128_t root = 0;
    for (uint64_t bit = uint64_t{1} << 36; bit != 0; bit /= 2) {
      const __uint128_t guess = root | bit;
      const __uint128_t power = guess * guess * (degree == 3 ? guess : 1);
      if (power <= __uint128_t{number} << (32 * degree)) root = guess;
    }
    roots[found++] = static_cast<uint32_t>(root);
  }
  return roots;
}

constexpr auto initial_words = prime_roots<8>(2);
constexpr auto round_constants = prime_roots<64>(3);

template <int first, int second, int third>
HWY_INLINE Words round_sigma(Words x) {
  return hn::Xor3(hn::RotateRight<first>(x), hn::RotateRight<second>(x), hn::RotateRight<third>(x));
}

template <int first, int second, int shift>
HWY_INLINE Words schedule_sigma(Words x) {
  return hn::Xor3(hn::RotateRight<first>(x), hn::RotateRight<second>(x), hn::ShiftRight<shift>(x));
}

HWY_NOINLINE void compress(Words* state, const uint32_t* block) {
  Words schedule[16];
  Words work[8];
  for (size_t i = 0; i < 16; ++i) schedule[i] = hn::Load(Tag{}, block + i * lanes);
  for (size_t i = 0; i < 8; ++i) work[i] = state[i];
  for (size_t first_round = 0; first_round < 64; first_round += 16) {
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; ++i) {
      if (first_round > 0) {
        schedule[i] = hn::Add(
            hn::Add(schedule[i], schedule_sigma<7, 18, 3>(schedule[(i + 1) % 16])),
            hn::Add(schedule[(i + 9) % 16], schedule_sigma<17, 19, 10>(schedule[(i + 14) % 16])));
      }
      // The letters move through `work`, so the values need not.
      const Words a = work[(16 - i) % 8], b = work[(17 - i) % 8], c = work[(18 - i) % 8];
      const Words e = work[(20 - i) % 8], f = work[(21 - i) % 8], g = work[(22 - i) % 8];
      Words& d = work[(19 - i) % 8];
      Words& h = work[(23 - i) % 8];
      const Words choice = hn::Xor(g, hn::And(e, hn::Xor(f, g)));
      const Words majority = hn::Xor(b, hn::And(hn::Xor(a, b), hn::Xor(b, c)));
      const Words input = hn::Add(schedule[i], hn::Set(Tag{}, round_constants[first_round + i]));
      const Words sum = hn::Add(hn::Add(h, input), hn::Add(choice, round_sigma<6, 11, 25>(e)));
      d = hn::Add(d, sum);
      h = hn::Add(sum, hn::Add(majority, round_sigma<2, 13, 22>(a)));
    }
  }
  for (size_t i = 0; i < 8; ++i) state[i] = hn::Add(state[i], work[i]);
}

void absorb_sha256(std::array<uint32_t, 8>& midstate, std::span<const uint8_t> blocks) {
  Words state[8];
  for (size_t i = 0; i < 8; ++i) state[i] = hn::Set(Tag{}, initial_words[i]);
  for (; !blocks.empty(); blocks = blocks.subspan(Tail::block_bytes)) {
    Tail block;
    std::copy_n(blocks.begin(), Tail::block_bytes, block.bytes.begin());
    compress(state, TailLanes<uint32_t, lanes, true>(block).block(0));
  }
  for (size_t i = 0; i < 8; ++i) midstate[i] = hn::GetLane(state[i]);
}

void finish_sha256(const std::array<uint32_t, 8>& midstate, const Tail& tail,
                   const IndexBatch& indices, uint8_t* digests) {
  TailLanes<uint32_t, lanes, true> message(tail);
  for (size_t first = 0; first < indices.low.size(); first += lanes) {
    const size_t count = message.load(indices, first);
    Words state[8];
    for (size_t i = 0; i < 8; ++i) state[i] = hn::Set(Tag{}, midstate[i]);
    for (size_t block = 0; block < tail.blocks; ++block) compress(state, message.block(block));

    for (size_t i = 0; i < 8; ++i) {
      HWY_ALIGN uint32_t words[lanes];
      hn::Store(state[i], Tag{}, words);
      for (uint32_t& word : words) word = __builtin_bswap32(word);
      for (size_t lane = 0; lane < count; ++lane) {
        store_little(digests + (first + lane) * Sha256Batch::stride_bytes + 4 * i, words[lane]);
      }
    }
  }
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(absorb_sha256);
HWY_EXPORT(finish_sha256);

Sha256Batch::Sha256Batch(std::span<const uint8_t> prefix, size_t index_bytes) {
  assert(index_bytes >= 1 && index_bytes <= 16);
  HWY_DYNAMIC_DISPATCH(absorb_sha256)(midstate_, tail_.take_end(prefix, index_bytes));
  tail_.blocks = tail_.message_bytes() + 9 > tail_.block_bytes ? 2 : 1;
  tail_.bytes[tail_.message_bytes()] = 0x80;
  store_big64(&tail_.bytes[tail_.blocks * tail_.block_bytes - 8],
              8 * (prefix.size() + index_bytes));
}

void Sha256Batch::hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const {
  assert(digests.size() >= indices.low.size() * stride_bytes);
  HWY_DYNAMIC_DISPATCH(finish_sha256)(midstate_, tail_, indices, digests.data());
}

}  // namespace wagner
#endif

#include "crypto/aes_batch.hpp"

#include <gcrypt.h>

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "crypto/bytes.hpp"
#include "crypto/library_hash.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crypto/aes_batch.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

constexpr size_t rounds = 10;
// Enough independent vectors to hide the latency of a round.
constexpr size_t ways = 8;

void expand_key(const AesKey& key, __m128i* round_keys) {
  round_keys[0] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(key.data()));
  int constant = 1;
  for (size_t round = 1; round <= rounds; ++round) {
    __m128i words = round_keys[round - 1];
    // With four equal columns, the last round is just SubBytes and the constant.
    const __m128i rotated = _mm_shuffle_epi8(words, _mm_set1_epi32(0x0c0f0e0d));
    words ^= _mm_slli_si128(words, 4);
    words ^= _mm_slli_si128(words, 8);
    round_keys[round] = words ^ _mm_aesenclast_si128(rotated, _mm_set1_epi32(constant));
    constant = constant << 1 ^ (constant >> 7) * 0x11b;
  }
}

void encrypt_eight(const __m128i* round_keys, uint8_t* blocks) {
  auto* vectors = reinterpret_cast<__m128i*>(blocks);
  __m128i state[ways];
  for (size_t i = 0; i < ways; ++i) state[i] = _mm_loadu_si128(vectors + i) ^ round_keys[0];
  for (size_t round = 1; round < rounds; ++round) {
    for (__m128i& block : state) block = _mm_aesenc_si128(block, round_keys[round]);
  }
  for (size_t i = 0; i < ways; ++i) {
    _mm_storeu_si128(vectors + i, _mm_aesenclast_si128(state[i], round_keys[rounds]));
  }
}

#if HWY_TARGET == HWY_AVX3
// Returns the blocks that are left. VAES is not part of Highway's target, hence the assembly.
std::span<uint8_t> encrypt_wide(const __m128i* round_keys, std::span<uint8_t> blocks) {
  constexpr size_t batch_bytes = ways * sizeof(__m512i);
  __m512i keys[rounds + 1];
  for (size_t i = 0; i <= rounds; ++i)
    keys[i] = _mm512_maskz_broadcast_i32x4(0xffff, round_keys[i]);
  for (; blocks.size() >= batch_bytes; blocks = blocks.subspan(batch_bytes)) {
    __m512i state[ways];
    for (size_t i = 0; i < ways; ++i) state[i] = _mm512_loadu_si512(&blocks[64 * i]) ^ keys[0];
    for (size_t round = 1; round < rounds; ++round) {
#pragma GCC unroll 8
      for (__m512i& four : state) asm("vaesenc %1, %0, %0" : "+v"(four) : "v"(keys[round]));
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < ways; ++i) {
      asm("vaesenclast %1, %0, %0" : "+v"(state[i]) : "v"(keys[rounds]));
      _mm512_storeu_si512(&blocks[64 * i], state[i]);
    }
  }
  return blocks;
}
#endif

void encrypt_in_place(const AesKey& key, std::span<uint8_t> blocks) {
  __m128i round_keys[rounds + 1];
  expand_key(key, round_keys);
#if HWY_TARGET == HWY_AVX3
  // Every processor with AVX-512 and VPCLMULQDQ has VAES, which not all compilers can ask about.
  if (__builtin_cpu_supports("vpclmulqdq")) blocks = encrypt_wide(round_keys, blocks);
#endif
  std::array<uint8_t, ways * aes_block_bytes> last{};
  for (; blocks.size() >= last.size(); blocks = blocks.subspan(last.size())) {
    encrypt_eight(round_keys, blocks.data());
  }
  if (blocks.empty()) return;
  std::ranges::copy(blocks, last.begin());
  encrypt_eight(round_keys, last.data());
  std::copy_n(last.begin(), blocks.size(), blocks.begin());
}

#else

void encrypt_in_place(const AesKey& key, std::span<uint8_t> blocks) {
  start_libgcrypt();
  gcry_cipher_hd_t cipher = nullptr;
  gcry_error_t error = gcry_cipher_open(&cipher, GCRY_CIPHER_AES128, GCRY_CIPHER_MODE_ECB, 0);
  if (error == 0) error = gcry_cipher_setkey(cipher, key.data(), key.size());
  if (error == 0) error = gcry_cipher_encrypt(cipher, blocks.data(), blocks.size(), nullptr, 0);
  gcry_cipher_close(cipher);
  if (error != 0) fault("libgcrypt cannot compute AES-128: {}", gcry_strerror(error));
}

#endif

void encrypt_counters(const AesKey& key, uint64_t nonce, std::span<const uint64_t> counters,
                      uint8_t* blocks) {
  for (size_t i = 0; i < counters.size(); ++i) {
    store_big64(blocks + i * aes_block_bytes, nonce);
    store_big64(blocks + i * aes_block_bytes + 8, counters[i]);
  }
  encrypt_in_place(key, {blocks, counters.size() * aes_block_bytes});
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(encrypt_counters);

void aes128_ctr_blocks(const AesKey& key, uint64_t nonce, std::span<const uint64_t> counters,
                       std::span<uint8_t> blocks) {
  assert(blocks.size() >= counters.size() * aes_block_bytes);
  if (!counters.empty())
    HWY_DYNAMIC_DISPATCH(encrypt_counters)(key, nonce, counters, blocks.data());
}

}  // namespace wagner
#endif

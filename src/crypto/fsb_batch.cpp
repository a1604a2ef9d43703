#include "crypto/fsb_batch.hpp"

#include <algorithm>
#include <cassert>

#include "crypto/fsb_compression.hpp"
#include "crypto/fsb_hash.hpp"

namespace wagner {
namespace {

// Rows are summed this many words at a time, which stay in registers.
constexpr size_t chunk_words = 4;

__uint128_t reverse_bytes(__uint128_t value) {
  return static_cast<__uint128_t>(__builtin_bswap64(static_cast<uint64_t>(value))) << 64 |
         __builtin_bswap64(static_cast<uint64_t>(value >> 64));
}

}  // namespace

size_t FsbBatch::filler_bytes(int variant, size_t prefix_bytes, size_t index_bytes) {
  constexpr size_t padding_bytes = 9;
  const size_t block_bytes = fsb_block_bytes(*fsb_variant(variant));
  const size_t room_bytes = block_bytes - prefix_bytes % block_bytes;
  return index_bytes + padding_bytes <= room_bytes ? 0 : room_bytes;
}

FsbBatch::FsbBatch(int variant, std::span<const uint8_t> prefix, size_t index_bytes)
    : whirlpool_(*LibraryHash::find("whirlpool")) {
  assert(index_bytes <= 12 && filler_bytes(variant, prefix.size(), index_bytes) == 0);
  FsbHash start(variant);
  start.update(prefix);
  state_bytes_ = start.parameters().r / 8;
  row_words_ = (state_bytes_ / 8 + chunk_words - 1) / chunk_words * chunk_words;
  selector_bits_ = fsb_message_bits(start.parameters());
  lead_bits_ = static_cast<int>(8 * prefix.size() % selector_bits_);
  selectors_ = (lead_bits_ + 8 * index_bytes + selector_bits_ - 1) / selector_bits_;

  // The first selector's rows are whole states. The others' are differences from index zero.
  rows_.resize((selectors_ << selector_bits_) * row_words_);
  for (size_t row = 0; row < selectors_ << selector_bits_; ++row) {
    const size_t selector = row >> selector_bits_;
    const __uint128_t value = row - (selector << selector_bits_);
    const __uint128_t index =
        reverse_bytes(value << (128 - selector_bits_ * (selector + 1)) << lead_bits_);
    FsbHash hash = start;
    hash.update({reinterpret_cast<const uint8_t*>(&index), index_bytes});
    uint64_t* words = &rows_[row * row_words_];
    std::memcpy(words, hash.final_state().data(), state_bytes_);
    for (size_t i = 0; selector > 0 && i < row_words_; ++i) words[i] ^= rows_[i];
  }
}

void FsbBatch::final_state(__uint128_t index, uint64_t* state) const {
  // So many selectors are cut from one word.
  constexpr size_t group = 10;
  const __uint128_t bits = reverse_bytes(index) >> lead_bits_;
  const size_t table_words = row_words_ << selector_bits_;
  for (size_t chunk = 0; chunk < row_words_; chunk += chunk_words) {
    uint64_t sum[chunk_words] = {};
    const uint64_t* table = &rows_[chunk];
    for (size_t first = 0; first < selectors_; first += group) {
      auto word = static_cast<uint64_t>(bits << (first * selector_bits_) >> 64);
      for (size_t left = std::min(group, selectors_ - first); left > 0; --left) {
        word = std::rotl(word, selector_bits_);
        const uint64_t* row = table + (word & ((1U << selector_bits_) - 1)) * row_words_;
        for (size_t i = 0; i < chunk_words; ++i) sum[i] ^= row[i];
        table += table_words;
      }
    }
    std::memcpy(state + chunk, sum, sizeof sum);
  }
}

void FsbBatch::hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const {
  assert(digests.size() >= indices.low.size() * stride_bytes);
  constexpr size_t most_lanes = 64;
  uint64_t states[most_lanes * most_state_words];
  for (size_t first = 0; first < indices.low.size(); first += most_lanes) {
    const size_t count = std::min(most_lanes, indices.low.size() - first);
    for (size_t lane = 0; lane < count; ++lane) {
      const __uint128_t high = indices.high.empty() ? 0 : indices.high[first + lane];
      final_state(high << 64 | indices.low[first + lane], &states[lane * row_words_]);
    }
    whirlpool_starts({reinterpret_cast<uint8_t*>(states), count, state_bytes_, 8 * row_words_},
                     &digests[first * stride_bytes]);
  }
}

void FsbBatch::hash_one(__uint128_t index, std::span<uint8_t> digest) const {
  uint64_t state[most_state_words];
  final_state(index, state);
  whirlpool_.digest({reinterpret_cast<uint8_t*>(state), state_bytes_}, {}, digest);
}

}  // namespace wagner

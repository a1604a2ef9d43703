// The last blocks of messages `prefix || index` that are hashed many at a time, one in each lane.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "crypto/bytes.hpp"

namespace wagner {

// An index has up to 16 bytes, little-endian. Its upper word is zero when `high` is empty.
struct IndexBatch {
  std::span<const uint64_t> low, high;
};

// One or two blocks of 16 words, with zeros in place of the index.
template <typename Word>
struct IndexedTail {
  static constexpr size_t block_words = 16;
  static constexpr size_t block_bytes = block_words * sizeof(Word);
  static constexpr size_t most_words = 2 * block_words;

  std::array<uint8_t, 2 * block_bytes> bytes{};
  size_t blocks = 1;
  size_t index_offset = 0;
  size_t index_bytes = 0;

  // Returns the whole blocks of the prefix, which come before the tail.
  std::span<const uint8_t> take_end(std::span<const uint8_t> prefix, size_t bytes_of_index) {
    index_offset = prefix.size() % block_bytes;
    index_bytes = bytes_of_index;
    std::ranges::copy(prefix.last(index_offset), bytes.begin());
    return prefix.first(prefix.size() - index_offset);
  }

  size_t message_bytes() const { return index_offset + index_bytes; }
  Word word(size_t number) const { return load_little<Word>(&bytes[number * sizeof(Word)]); }
};

// The words of a tail in every lane. Each vector target inlines and vectorizes these loops.
template <typename Word, size_t lanes, bool big_endian>
class TailLanes {
 public:
  [[gnu::always_inline]] explicit TailLanes(const IndexedTail<Word>& tail) : tail_(tail) {
    for (size_t number = 0; number < tail.blocks * tail.block_words; ++number) {
      std::fill_n(words_[number], lanes, in_order(tail.word(number)));
    }
  }

  // Puts the indices from `first` on into the lanes, and returns how many there were.
  [[gnu::always_inline]] size_t load(const IndexBatch& indices, size_t first) {
    const size_t count = std::min(lanes, indices.low.size() - first);
    uint64_t index[3][lanes] = {};
    copy_lanes(&indices.low[first], count, index[0]);
    if (!indices.high.empty()) copy_lanes(&indices.high[first], count, index[1]);

    for (size_t number = tail_.index_offset / sizeof(Word);
         number * sizeof(Word) < tail_.message_bytes(); ++number) {
      // Where this word starts, counted from 64 bits before the index.
      const size_t bit = 64 + 8 * number * sizeof(Word) - 8 * tail_.index_offset;
      const uint64_t* lower = index[(bit / 64 + 2) % 3];
      const uint64_t* upper = index[bit / 64];
      const Word fixed = tail_.word(number);
      for (size_t lane = 0; lane < lanes; ++lane) {
        const uint64_t piece = lower[lane] >> (bit % 64) | upper[lane] << 1 << (63 - bit % 64);
        words_[number][lane] = in_order(fixed | static_cast<Word>(piece));
      }
    }
    return count;
  }

  // Word j of lane i is at j * lanes + i.
  const Word* block(size_t number) const { return words_[number * tail_.block_words]; }

 private:
  [[gnu::always_inline]] static void copy_lanes(const uint64_t* from, size_t count, uint64_t* to) {
    // A copy of fixed size needs no call.
    if (count == lanes) {
      std::memcpy(to, from, lanes * sizeof *to);
    } else {
      std::copy_n(from, count, to);
    }
  }

  static Word in_order(Word word) {
    if constexpr (big_endian) return __builtin_bswap32(word);
    return word;
  }

  alignas(64) Word words_[IndexedTail<Word>::most_words][lanes];
  const IndexedTail<Word>& tail_;
};

}  // namespace wagner

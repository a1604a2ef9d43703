// Each of the 64 bytes of Whirlpool's state has a vector, and each message a lane. The S-box is
// then five byte shuffles, since it is made of 4-bit boxes, and moving the columns is free.
#include "crypto/whirlpool_batch.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "crypto/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crypto/whirlpool_batch.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The parts of the S-box, as the standard names them.
struct Boxes {
  alignas(16) uint8_t e[16] = {1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
  alignas(16) uint8_t r[16] = {7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
  alignas(16) uint8_t e_inverse[16] = {};
  alignas(16) uint8_t e_high[16] = {};

  constexpr Boxes() {
    for (uint8_t i = 0; i < 16; ++i) {
      e_inverse[e[i]] = i;
      e_high[i] = e[i] << 4;
    }
  }
};

constexpr Boxes boxes;

struct Whirlpool {
  using Tag = hn::CappedTag<uint8_t, 64>;
  using Bytes = hn::Vec<Tag>;
  static constexpr size_t lanes = hn::MaxLanes(Tag{});
  static constexpr size_t rounds = 10;

  // Row by row.
  struct Square {
    Bytes at[64];
  };
  // The same in all lanes. A byte fills its word, because broadcasting a word is a plain load.
  using SharedSquare = std::array<uint32_t, 64>;
  struct Schedules {
    std::array<SharedSquare, rounds> constants, first_keys;
  };

#if HWY_TARGET == HWY_SCALAR
  static HWY_INLINE Bytes look_up(const uint8_t* box, Bytes nibbles) {
    return hn::Set(Tag{}, box[hn::GetLane(nibbles)]);
  }
  static HWY_INLINE Bytes byte_of(const SharedSquare& square, size_t place) {
    return hn::Set(Tag{}, static_cast<uint8_t>(square[place]));
  }
#else
  static HWY_INLINE Bytes look_up(const uint8_t* box, Bytes nibbles) {
    return hn::TableLookupBytes(hn::LoadDup128(Tag{}, box), nibbles);
  }
  static HWY_INLINE Bytes byte_of(const SharedSquare& square, size_t place) {
    return hn::BitCast(Tag{}, hn::Set(hn::Repartition<uint32_t, Tag>{}, square[place]));
  }
#endif
  static HWY_INLINE Bytes byte_of(const Square& square, size_t place) { return square.at[place]; }

  static HWY_INLINE Bytes substitute(Bytes x) {
    const Bytes high = look_up(boxes.e, hn::ShiftRight<4>(x));
    const Bytes low = look_up(boxes.e_inverse, hn::And(x, hn::Set(Tag{}, 15)));
    const Bytes middle = look_up(boxes.r, hn::Xor(high, low));
    return hn::Or(look_up(boxes.e_high, hn::Xor(high, middle)),
                  look_up(boxes.e_inverse, hn::Xor(low, middle)));
  }

  // a + 2b in GF(2^8), modulo x^8 + x^4 + x^3 + x^2 + 1.
  static HWY_INLINE Bytes add_twice(Bytes a, Bytes b) {
    const hn::RebindToSigned<Tag> signed_tag;
    const auto carries = hn::Lt(hn::BitCast(signed_tag, b), hn::Zero(signed_tag));
    const Bytes reduction =
        hn::IfThenElseZero(hn::RebindMask(Tag{}, carries), hn::Set(Tag{}, 0x1d));
    return hn::Xor3(a, hn::Add(b, b), reduction);
  }

  template <typename Key>
  static HWY_NOINLINE void round(const Square& in, const Key& key, Square& out, size_t rows = 8) {
    for (size_t row = 0; row < rows; ++row) {
      Bytes x[8];
#pragma GCC unroll 8
      for (size_t j = 0; j < 8; ++j) x[j] = substitute(in.at[(row - j) % 8 * 8 + j]);

      // The product with the circulant (1, 1, 4, 1, 8, 5, 2, 9), by Horner's rule on its bits.
      // Its ones are at 0 and at all odd places, and its eights are its fours moved by two.
#pragma GCC unroll 2
      for (size_t parity = 0; parity < 2; ++parity) {
        const Bytes others =
            hn::Xor(hn::Xor3(x[1 - parity], x[3 - parity], x[5 - parity]), x[7 - parity]);
#pragma GCC unroll 4
        for (size_t j = parity; j < 8; j += 2) {
          const Bytes fours = hn::Xor(x[(j - 2) % 8], x[(j - 5) % 8]);
          const Bytes eights = hn::Xor(x[(j - 4) % 8], x[(j - 7) % 8]);
          const Bytes ones = hn::Xor3(x[j], others, byte_of(key, 8 * row + j));
          out.at[8 * row + j] =
              add_twice(ones, add_twice(x[(j - 6) % 8], add_twice(fours, eights)));
        }
      }
    }
  }

  // The key of a message's first block is zero, so its round keys are known beforehand.
  static Schedules make_schedules() {
    constexpr uint32_t every_byte = 0x01010101;
    Schedules schedules{};
    Square key, next;
    for (Bytes& byte : key.at) byte = hn::Zero(Tag{});
    for (size_t number = 0; number < rounds; ++number, key = next) {
      for (size_t j = 0; j < 8; ++j) {
        const Bytes place = hn::Set(Tag{}, static_cast<uint8_t>(8 * number + j));
        schedules.constants[number][j] = every_byte * hn::GetLane(substitute(place));
      }
      round(key, schedules.constants[number], next);
      for (size_t i = 0; i < 64; ++i) {
        schedules.first_keys[number][i] = every_byte * hn::GetLane(next.at[i]);
      }
    }
    return schedules;
  }

  // Leaves only the first `rows` rows of `chaining` right.
  static void compress(const Square& block, bool is_first, size_t rows, Square& chaining) {
    static const Schedules schedules = make_schedules();
    Square states[2], keys[2];
    if (!is_first) {
      for (size_t i = 0; i < 64; ++i) states[0].at[i] = hn::Xor(block.at[i], chaining.at[i]);
    }
    for (size_t number = 0; number < rounds; ++number) {
      const size_t needed = number + 1 < rounds ? 8 : rows;
      const size_t from = number % 2, to = 1 - from;
      if (is_first) {
        round(number == 0 ? block : states[from], schedules.first_keys[number], states[to], needed);
      } else {
        round(number == 0 ? chaining : keys[from], schedules.constants[number], keys[to], needed);
        round(states[from], keys[to], states[to], needed);
      }
    }
    for (size_t i = 0; i < 8 * rows; ++i) {
      const Bytes sum = hn::Xor(states[rounds % 2].at[i], block.at[i]);
      chaining.at[i] = is_first ? sum : hn::Xor(sum, chaining.at[i]);
    }
  }

  static size_t padded_bytes(size_t message_bytes) { return (message_bytes + 33 + 63) / 64 * 64; }

  static void load_block(const MessageRows& messages, size_t offset, Square& block) {
    const size_t filled = std::clamp(messages.message_bytes, offset, offset + 64) - offset;
    HWY_ALIGN uint8_t words[4 * lanes] = {};
    for (size_t i = 0; i < filled; i += 4) {
      const uint8_t* word = messages.first + offset + i;
      for (size_t lane = 0; lane < messages.count; ++lane, word += messages.stride_bytes) {
        store_little(words + 4 * lane, load_little<uint32_t>(word));
      }
      hn::LoadInterleaved4(Tag{}, words, block.at[i], block.at[i + 1], block.at[i + 2],
                           block.at[i + 3]);
    }
    uint8_t padding[64] = {};
    if (messages.message_bytes / 64 == offset / 64) padding[filled] = 0x80;
    if (offset + 64 == padded_bytes(messages.message_bytes)) {
      store_big64(padding + 56, 8 * messages.message_bytes);
    }
    for (size_t i = filled; i < 64; ++i) block.at[i] = hn::Set(Tag{}, padding[i]);
  }

  static void hash_lanes(const MessageRows& messages, uint8_t* starts) {
    const size_t end = padded_bytes(messages.message_bytes);
    Square block, chaining;
    for (size_t offset = 0; offset < end; offset += 64) {
      load_block(messages, offset, block);
      compress(block, offset == 0, offset + 64 < end ? 8 : whirlpool_start_bytes / 8, chaining);
    }
    for (size_t i = 0; i < whirlpool_start_bytes; i += 4) {
      HWY_ALIGN uint8_t words[4 * lanes];
      hn::StoreInterleaved4(chaining.at[i], chaining.at[i + 1], chaining.at[i + 2],
                            chaining.at[i + 3], Tag{}, words);
      for (size_t lane = 0; lane < messages.count; ++lane) {
        store_little(starts + lane * whirlpool_start_bytes + i,
                     load_little<uint32_t>(words + 4 * lane));
      }
    }
  }
};

void hash_whirlpool_rows(const MessageRows& messages, uint8_t* starts) {
  for (size_t done = 0; done < messages.count; done += Whirlpool::lanes) {
    MessageRows some = messages;
    some.first += done * messages.stride_bytes;
    some.count = std::min(Whirlpool::lanes, messages.count - done);
    Whirlpool::hash_lanes(some, starts + done * whirlpool_start_bytes);
  }
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(hash_whirlpool_rows);

void whirlpool_starts(const MessageRows& messages, uint8_t* starts) {
  assert(messages.message_bytes % 4 == 0);
  HWY_DYNAMIC_DISPATCH(hash_whirlpool_rows)(messages, starts);
}

}  // namespace wagner
#endif

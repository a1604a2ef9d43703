// The rings of word_ring.hpp on carry-less multiplication of words. An Element holds two members
// of the ring, one in each half of a vector. See avx2_blocks.hpp for how to include this.
#pragma once

#include "curves/avx2_blocks.hpp"
#include "curves/polynomial.hpp"

namespace wagner::curves {

// Modulo z^128 + tail.
template <typename Multiplier>
class Ring128 {
 public:
  struct alignas(sizeof(Blocks)) Element {
    Blocks low;

    Polynomial get(int half) const { return {low[2 * half], low[2 * half + 1]}; }
    void set(int half, const Polynomial& value) {
      low[2 * half] = value.low;
      low[2 * half + 1] = value.middle;
    }
  };
  static constexpr size_t bytes = 16;

  explicit Ring128(uint64_t tail) : tail_(blocks_of(tail, 0)) {}

  HWY_INLINE static Element add(const Element& a, const Element& b) { return {a.low ^ b.low}; }

  HWY_INLINE Element multiply(const Element& a, const Element& b) const {
    const Blocks low = carryless<Multiplier, low_words>(a.low, b.low);
    const Blocks high = carryless<Multiplier, high_words>(a.low, b.low);
    const Blocks cross = carryless<Multiplier, low_words>(a.low ^ down(a.low), b.low ^ down(b.low));
    return fold(low, cross ^ low ^ high, high);
  }

  HWY_INLINE Element square(const Element& a) const {
    return fold(carryless<Multiplier, low_words>(a.low, a.low), Blocks{},
                carryless<Multiplier, high_words>(a.low, a.low));
  }

 private:
  // Column i is a double word that starts at word i.
  HWY_INLINE Element fold(Blocks column0, Blocks column1, Blocks column2) const {
    column1 ^= carryless<Multiplier, high_by_low>(column2, tail_);
    return {column0 ^ up(column1) ^
            carryless<Multiplier, low_words>(column2 ^ down(column1), tail_)};
  }

  Blocks tail_;
};

// Modulo z^136 + tail, by Karatsuba's method on three words.
template <typename Multiplier>
class Ring136 {
 public:
  struct alignas(sizeof(Blocks)) Element {
    Blocks low;
    Blocks top;  // the last byte, in both words

    Polynomial get(int half) const { return {low[2 * half], low[2 * half + 1], top[2 * half]}; }
    void set(int half, const Polynomial& value) {
      low[2 * half] = value.low;
      low[2 * half + 1] = value.middle;
      top[2 * half] = top[2 * half + 1] = value.high;
    }
  };
  static constexpr size_t bytes = 17;

  explicit Ring136(uint64_t tail)
      : tail_(blocks_of(tail, 0)), word_tail_(blocks_of(tail << 56, 0)) {}

  HWY_INLINE static Element add(const Element& a, const Element& b) {
    return {a.low ^ b.low, a.top ^ b.top};
  }

  HWY_INLINE Element multiply(const Element& a, const Element& b) const {
    const Blocks first = carryless<Multiplier, low_words>(a.low, b.low);
    const Blocks second = carryless<Multiplier, high_words>(a.low, b.low);
    const Blocks third = carryless<Multiplier, low_words>(a.top, b.top);
    const Blocks a_sums = a.low ^ a.top, b_sums = b.low ^ b.top;
    const Blocks cross = carryless<Multiplier, low_words>(a.low ^ down(a.low), b.low ^ down(b.low));
    const Blocks upper = second ^ third;
    return fold(first, cross ^ first ^ second,
                carryless<Multiplier, low_words>(a_sums, b_sums) ^ first ^ upper,
                carryless<Multiplier, high_words>(a_sums, b_sums) ^ upper, third);
  }

  HWY_INLINE Element square(const Element& a) const {
    return fold(carryless<Multiplier, low_words>(a.low, a.low), Blocks{},
                carryless<Multiplier, high_words>(a.low, a.low), Blocks{},
                carryless<Multiplier, low_words>(a.top, a.top));
  }

 private:
  HWY_INLINE Element fold(Blocks column0, Blocks column1, Blocks column2, Blocks column3,
                          Blocks column4) const {
    const Blocks excess = column3 ^ middle(column2, column4);  // words 3 and 4
    column1 ^= carryless<Multiplier, high_by_low>(excess, word_tail_);
    const Blocks word2 = column2 ^ down(column1);
    column0 ^= carryless<Multiplier, low_words>(excess, word_tail_) ^
               carryless<Multiplier, low_words>(word2 >> 8, tail_);
    return {column0 ^ up(column1), byte_twice(word2, 0)};
  }

  Blocks tail_;       // z^136
  Blocks word_tail_;  // z^192
};

}  // namespace wagner::curves

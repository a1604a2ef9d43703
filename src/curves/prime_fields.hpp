// Prime fields on 64-bit limbs. An element stands for its value divided by R = 2^scale_bits.
// A field may leave a result above the prime. Such a loose element is written in capitals here.
//   multiply(A, B)    AB / R, loose
//   multiply_short(A, B)  the same, where B is a difference
//   difference(a, b)  a - b, loose but small
//   subtract(A, b)    A - b, loose
//   reduce(A)         the least residue
//   make_even(a)      whichever of ±a has an even least residue
//   inverse(A)        R^2 / A, or zero for zero
#pragma once

#include <algorithm>

#include "curves/integer.hpp"
#include "curves/limbs.hpp"

namespace wagner::curves {

// The prime of secp112r1 is 2^128 - 3 divided by this.
constexpr uint64_t secp112r1_cofactor = 76439;

inline bool is_secp112r1_prime(const Integer& prime) {
  return prime * secp112r1_cofactor + 3 == Integer(1) << 128;
}

inline int limb_count(const Integer& prime) {
  return (bit_length(prime) + 63) / 64;
}

// Of the field below that serves this prime.
inline int scale_bits(const Integer& prime) {
  return is_secp112r1_prime(prime) ? 0 : 64 * limb_count(prime);
}

template <size_t N>
class Residues {
 public:
  using Element = Limbs<N>;

  Residues(const Integer& prime, int scale_bits)
      : prime_(limbs(prime)),
        modulus_(prime),
        scale_bits_(scale_bits),
        unscale_(inverse_modulo(Integer(1) << scale_bits, prime)) {}

  Element element(const Integer& value) const { return limbs((value << scale_bits_) % modulus_); }
  Integer value(const Element& a) const { return integer(a) * unscale_ % modulus_; }

  static Element limbs(const Integer& value) {
    Element result;
    std::copy_n(to_words(value).begin(), N, result.begin());
    return result;
  }
  static Integer integer(const Element& a) {
    Words words{};
    std::ranges::copy(a, words.begin());
    return from_words(words);
  }

  [[gnu::always_inline]] Element make_even(Element a) const {
    // p - a = ~a + 1 + p modulo 2^(64 N), and ~a is even when a is odd.
    const uint64_t odd = -(a[0] & 1);
    WAGNER_UNROLL for (uint64_t& limb : a) limb ^= odd;
    a[0] -= odd;
    return add_prime_if(odd, a);
  }

  Element inverse(const Element& a) const {
    return limbs((inverse_modulo(integer(a), modulus_) << 2 * scale_bits_) % modulus_);
  }

 protected:
  [[gnu::always_inline]] Element add_prime_if(uint64_t mask, Element a) const {
    Element term;
    WAGNER_UNROLL for (size_t i = 0; i < N; ++i) term[i] = prime_[i] & mask;
    add_to(a, term);
    return a;
  }

  Element prime_;

 private:
  Integer modulus_;
  int scale_bits_;
  Integer unscale_;
};

// Any odd prime below 2^(64 N).
template <size_t N, typename Multiplier = Comba>
class Montgomery : public Residues<N> {
 public:
  using Element = Limbs<N>;

  explicit Montgomery(const Integer& prime)
      : Residues<N>(prime, 64 * N),
        prime_inverse_(this->limbs(inverse_modulo(prime, Integer(1) << 64 * N))) {}

  [[gnu::always_inline]] Element multiply(const Element& a, const Element& b) const {
    // A multiple of the prime with the same lower half leaves a difference that R divides.
    const Limbs<2 * N> product = Multiplier::product(a, b);
    const Element quotient = product_columns<N>(half(product, 0), prime_inverse_);
    return this->subtract(half(product, N), half(Multiplier::product(quotient, this->prime_), N));
  }

  [[gnu::always_inline]] Element subtract(Element a, const Element& b) const {
    const uint64_t borrow = subtract_from(a, b);
    return this->add_prime_if(-borrow, a);
  }

  // Nothing is loose here.
  [[gnu::always_inline]] Element multiply_short(const Element& a, const Element& b) const {
    return multiply(a, b);
  }
  [[gnu::always_inline]] Element difference(const Element& a, const Element& b) const {
    return subtract(a, b);
  }
  static Element reduce(const Element& a) { return a; }

 private:
  [[gnu::always_inline]] static Element half(const Limbs<2 * N>& wide, size_t first) {
    Element result;
    WAGNER_UNROLL for (size_t i = 0; i < N; ++i) result[i] = wide[first + i];
    return result;
  }

  Element prime_inverse_;  // modulo R
};

// The field of secp112r1. Loose elements are taken modulo 2^128 - 3. They are 16 bits longer than
// the prime, so carries are rare enough for branches.
template <typename Multiplier = Comba>
class Secp112Field : public Residues<2> {
 public:
  explicit Secp112Field(const Integer& prime) : Residues(prime, 0) {}

  [[gnu::always_inline]] static Element multiply(const Element& a, const Element& b) {
    const Limbs<4> product = Multiplier::product(a, b);
    Accumulator sum{product[0], product[1]};
    WAGNER_UNROLL for (int times = 0; times < 3; ++times) sum.add({product[2], product[3]});
    return folded_sum({sum.low, sum.middle}, {3 * sum.high, 0});
  }

  [[gnu::always_inline]] static Element multiply_short(const Element& a, const Element& b) {
    const Limbs<4> product = Multiplier::product(a, b);
    Element triple{product[2], product[3]};
    WAGNER_UNROLL for (int times = 1; times < 3; ++times) add_to(triple, {product[2], product[3]});
    return folded_sum({product[0], product[1]}, triple);
  }

  [[gnu::always_inline]] Element difference(Element a, const Element& b) const {
    add_to(a, prime_);
    subtract_from(a, b);
    return a;
  }

  [[gnu::always_inline]] Element subtract(Element a, const Element& b) const {
    if (subtract_from(a, b)) [[unlikely]] {
      add_to(a, prime_);
    }
    return a;
  }

  [[gnu::always_inline]] Element reduce(Element a) const {
    // The quotient falls short, by one, for about one value in 2^48.
    const uint64_t quotient = wide_product(a[1], secp112r1_cofactor).high;
    const WideWord multiple = wide_product(quotient, prime_[0]);
    subtract_from(a, {multiple.low, multiple.high + quotient * prime_[1]});
    if (a[1] >= prime_[1]) [[unlikely]] {
      return subtract(a, prime_);
    }
    return a;
  }

 private:
  // With b far below 2^128 a carry is rare, and leaves too little to cause another.
  [[gnu::always_inline]] static Element folded_sum(Element a, const Element& b) {
    if (add_to(a, b)) [[unlikely]] {
      add_to(a, {3, 0});
    }
    return a;
  }
};

}  // namespace wagner::curves

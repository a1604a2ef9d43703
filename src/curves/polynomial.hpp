// Polynomials over GF(2) of degree below 192. Bit i is the coefficient of z^i.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "curves/words.hpp"

namespace wagner::curves {

struct Polynomial {
  uint64_t low = 0, middle = 0, high = 0;

  static Polynomial of(const Words& words) { return {words[0], words[1], words[2]}; }
  static Polynomial monomial(int exponent) { return Polynomial{1} << exponent; }
  static Polynomial with_terms(const std::vector<int64_t>& exponents) {
    Polynomial sum;
    for (const int64_t exponent : exponents) sum ^= monomial(static_cast<int>(exponent));
    return sum;
  }

  Words words() const { return {low, middle, high, 0}; }
  bool is_zero() const { return (low | middle | high) == 0; }
  bool bit(int index) const { return ((*this >> index).low & 1) != 0; }
  int weight() const { return std::popcount(low) + std::popcount(middle) + std::popcount(high); }

  // -1 for zero.
  int degree() const {
    if (high != 0) return 191 - std::countl_zero(high);
    return middle != 0 ? 127 - std::countl_zero(middle) : 63 - std::countl_zero(low);
  }

  bool operator==(const Polynomial&) const = default;

  Polynomial operator^(const Polynomial& other) const {
    return {low ^ other.low, middle ^ other.middle, high ^ other.high};
  }
  Polynomial& operator^=(const Polynomial& other) { return *this = *this ^ other; }

  // Two shifts stand for one by 64 - bits, which is undefined for no bits.
  Polynomial operator<<(int bits) const {
    Polynomial a = *this;
    for (; bits >= 64; bits -= 64) a = {0, a.low, a.middle};
    return {a.low << bits, a.middle << bits | a.low >> 1 >> (63 - bits),
            a.high << bits | a.middle >> 1 >> (63 - bits)};
  }
  Polynomial operator>>(int bits) const {
    Polynomial a = *this;
    for (; bits >= 64; bits -= 64) a = {a.middle, a.high, 0};
    return {a.low >> bits | a.middle << 1 << (63 - bits),
            a.middle >> bits | a.high << 1 << (63 - bits), a.high >> bits};
  }
};

struct Division {
  Polynomial quotient, remainder;
};

inline Division divide(const Polynomial& dividend, const Polynomial& divisor) {
  Division result{{}, dividend};
  for (int gap = 0; (gap = result.remainder.degree() - divisor.degree()) >= 0;) {
    result.remainder ^= divisor << gap;
    result.quotient ^= Polynomial::monomial(gap);
  }
  return result;
}

inline Polynomial common_divisor(Polynomial a, Polynomial b) {
  while (!b.is_zero()) a = std::exchange(b, divide(a, b).remainder);
  return a;
}

}  // namespace wagner::curves

// The prime factors of a group's order.
#pragma once

#include <vector>

#include "curves/integer.hpp"

namespace wagner::curves {

struct PrimePower {
  Integer prime;
  int exponent = 1;

  Integer value() const;
};

struct Factors {
  std::vector<PrimePower> powers;  // ascending
  Integer rest = 1;                // the composite part that would not split
};

// Tries the `hints` and small primes, then Lenstra's elliptic-curve method for some seconds. That
// finds factors of up to about 64 bits.
Factors factor(const Integer& value, const std::vector<Integer>& hints = {});

}  // namespace wagner::curves

#pragma once

#include "curves/samples.hpp"

namespace wagner::dlog::test {

using curves::Integer;

// A curve through a random point, whose order is not known. The given one only sizes the table.
inline curves::Instance uncounted_instance(const Integer& prime, Random& random) {
  const Integer a = curves::random_below(random, prime);
  const curves::Point point{curves::random_below(random, prime),
                            curves::random_below(random, prime)};
  const Integer b = curves::residue(point.y * point.y - (point.x * point.x + a) * point.x, prime);
  return {{curves::Field(prime), a, b}, 1 << 20, point, point};
}

// Curves of prime order, as PARI counted them. The target is the base.
inline curves::Instance prime_instance_of_18_bits() {
  const curves::Point base{0x18695, 0x13ddf};
  return {{curves::Field(0x20333), 0x1cc5, 0x15c90}, 0x205bd, base, base};
}

inline curves::Instance prime_instance_of_30_bits() {
  const curves::Point base{0xe8064e5, 0x20e63c99};
  return {{curves::Field(0x3940747d), 0x11182781, 0x38d79402}, 0x39401ff9, base, base};
}

}  // namespace wagner::dlog::test

// GF(2^m) as a quotient of the ring GF(2)[z] / (z^128 + tail) or GF(2)[z] / (z^136 + tail).
//
// Whatever modulus the user chose, the kernels thus reduce at a byte boundary by a short tail. It
// is the binary twin of computing modulo 2^128 - 3 for secp112r1.
#pragma once

#include <optional>

#include "curves/binary_field.hpp"
#include "curves/linear_map.hpp"

namespace wagner::curves {

struct WordRing {
  int bits;              // 128 or 136
  uint64_t tail;         // below 2^8 for 136 bits
  LinearMap to_field;    // preserves sums and products
  LinearMap from_field;  // picks one of an element's forms
};

// There is one for every m from 16 to 131 but 129.
std::optional<WordRing> find_word_ring(const BinaryField& field);

}  // namespace wagner::curves

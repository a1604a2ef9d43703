// Portable arithmetic in GF(2)[z] modulo any polynomial of degree 1 to 188.
#pragma once

#include <array>

#include "curves/polynomial.hpp"

namespace wagner::curves {

// A field when the modulus is irreducible. Operands are reduced.
class BinaryField {
 public:
  explicit BinaryField(const Polynomial& modulus);

  const Polynomial& modulus() const { return modulus_; }
  int degree() const { return degree_; }

  Polynomial multiply(const Polynomial& a, const Polynomial& b) const;
  Polynomial square(const Polynomial& a) const { return multiply(a, a); }
  // Zero when there is none.
  Polynomial inverse(const Polynomial& a) const;

  // The product of the modulus's distinct irreducible factors of this degree.
  Polynomial factors_of_degree(int degree) const;
  bool is_field() const { return factors_of_degree(degree_) == modulus_; }

 private:
  Polynomial modulus_;
  int degree_;
  // The multiple of the modulus that clears each pattern of four bits above the degree.
  std::array<Polynomial, 16> overflow_;
};

}  // namespace wagner::curves

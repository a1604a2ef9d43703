// A basis β, β^2, β^4, ... of GF(2^m), in which squaring rotates the coordinates.
#pragma once

#include "curves/binary_field.hpp"
#include "curves/linear_map.hpp"

namespace wagner::curves {

class NormalBasis {
 public:
  // The choice of β follows from the modulus alone. Stored points depend on it.
  explicit NormalBasis(const BinaryField& field);

  int degree() const { return degree_; }
  Polynomial coordinates(const Polynomial& element) const { return to_coordinates_(element); }
  Polynomial element(const Polynomial& coordinates) const { return to_element_(coordinates); }

  // The coordinates after `times` squarings, for 0 <= times < m.
  Polynomial rotate(const Polynomial& coordinates, int times) const;
  // element^(2^times)
  Polynomial frobenius(const Polynomial& element, int times) const;

 private:
  explicit NormalBasis(const Columns& conjugates);

  int degree_;
  LinearMap to_element_, to_coordinates_;
};

}  // namespace wagner::curves

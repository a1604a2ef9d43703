#include "curves/normal_basis.hpp"

#include "base/random.hpp"

namespace wagner::curves {
namespace {

Columns independent_conjugates(const BinaryField& field) {
  for (Random random(0);;) {
    Columns conjugates{Polynomial{random.next(), random.next(), random.next()} >>
                       (192 - field.degree())};
    for (int i = 1; i < field.degree(); ++i) conjugates.push_back(field.square(conjugates.back()));
    if (invert(conjugates)) return conjugates;
  }
}

}  // namespace

NormalBasis::NormalBasis(const BinaryField& field) : NormalBasis(independent_conjugates(field)) {}

NormalBasis::NormalBasis(const Columns& conjugates)
    : degree_(static_cast<int>(conjugates.size())),
      to_element_(conjugates),
      to_coordinates_(*invert(conjugates)) {}

Polynomial NormalBasis::rotate(const Polynomial& coordinates, int times) const {
  const Polynomial wrapped = coordinates >> (degree_ - times);
  return (coordinates ^ wrapped << (degree_ - times)) << times ^ wrapped;
}

Polynomial NormalBasis::frobenius(const Polynomial& element, int times) const {
  return to_element_(rotate(to_coordinates_(element), times % degree_));
}

}  // namespace wagner::curves

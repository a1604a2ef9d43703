#include "curves/curve.hpp"

#include <fmt/core.h>

namespace wagner::curves {

Integer Field::add(const Integer& a, const Integer& b) const {
  if (binary_) return a ^ b;
  Integer sum = a + b;
  if (sum >= size_) sum -= size_;
  return sum;
}

Integer Field::subtract(const Integer& a, const Integer& b) const {
  if (binary_) return a ^ b;
  Integer difference = a - b;
  if (difference < 0) difference += size_;
  return difference;
}

Integer Field::multiply(const Integer& a, const Integer& b) const {
  if (binary_) return to_integer(binary_->multiply(to_polynomial(a), to_polynomial(b)));
  return a * b % size_;
}

Integer Field::divide(const Integer& a, const Integer& b) const {
  return multiply(
      a, binary_ ? to_integer(binary_->inverse(to_polynomial(b))) : inverse_modulo(b, size_));
}

std::string Curve::equation() const {
  if (!field_.binary()) {
    return fmt::format("y^2 = x^3 + {} x + {} over GF({})", hex_text(a_), hex_text(b_),
                       hex_text(field_.size()));
  }
  const BinaryField& binary = *field_.binary();
  std::string modulus;
  for (int exponent = binary.degree(); exponent > 0; --exponent) {
    if (!binary.modulus().bit(exponent)) continue;
    modulus += exponent == 1 ? "z + " : fmt::format("z^{} + ", exponent);
  }
  const std::string quadratic = a_ == 0 ? "" : a_ == 1 ? "x^2 + " : hex_text(a_) + " x^2 + ";
  return fmt::format("y^2 + xy = x^3 + {}{} over GF(2^{}) modulo {}1", quadratic,
                     b_ == 1 ? "1" : hex_text(b_), binary.degree(), modulus);
}

bool Curve::is_singular() const {
  return field_.binary() ? b_ == 0 : (4 * a_ * a_ * a_ + 27 * b_ * b_) % field_.size() == 0;
}

bool Curve::contains(const Point& point) const {
  if (point.infinite) return true;
  const auto& [x, y, infinite] = point;
  if (!field_.contains(x) || !field_.contains(y)) return false;
  if (!field_.binary()) return (y * y - x * x * x - a_ * x - b_) % field_.size() == 0;
  return field_.multiply(y, y ^ x) == (field_.multiply(field_.multiply(x, x), x ^ a_) ^ b_);
}

Point Curve::negate(const Point& point) const {
  return {point.x, field_.binary() ? point.x ^ point.y : field_.subtract(0, point.y),
          point.infinite};
}

std::optional<Integer> Curve::slope(const Point& first, const Point& second) const {
  if (first.x != second.x) {
    return field_.divide(field_.subtract(second.y, first.y), field_.subtract(second.x, first.x));
  }
  if (negate(first) == second) return std::nullopt;
  if (field_.binary()) return field_.add(first.x, field_.divide(first.y, first.x));
  return field_.divide(3 * first.x * first.x + a_, 2 * first.y);
}

Point Curve::add(const Point& first, const Point& second) const {
  if (first.infinite) return second;
  if (second.infinite) return first;
  const std::optional<Integer> chord = slope(first, second);
  if (!chord) return Point::infinity();
  Integer x = field_.subtract(field_.subtract(field_.multiply(*chord, *chord), first.x), second.x);
  if (field_.binary()) x ^= *chord ^ a_;
  Integer y = field_.subtract(field_.multiply(*chord, field_.subtract(first.x, x)), first.y);
  if (field_.binary()) y ^= x;
  return {std::move(x), std::move(y)};
}

Point Curve::multiply(const Integer& scalar, const Point& point) const {
  Point product = Point::infinity();
  for (int bit = bit_length(scalar) - 1; bit >= 0; --bit) {
    product = add(product, product);
    if (mpz_tstbit(scalar.get_mpz_t(), bit) != 0) product = add(product, point);
  }
  return product;
}

}  // namespace wagner::curves

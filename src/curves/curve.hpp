// Elliptic curves in plain affine arithmetic. The verifier and the recomputation of trails use
// this, and the kernels are tested against it.
#pragma once

#include <optional>
#include <string>

#include "curves/binary_field.hpp"
#include "curves/integer.hpp"

namespace wagner::curves {

// An element of a binary field is the integer with the bits of its polynomial.
inline Polynomial to_polynomial(const Integer& value) {
  return Polynomial::of(to_words(value));
}
inline Integer to_integer(const Polynomial& value) {
  return from_words(value.words());
}

class Field {
 public:
  explicit Field(Integer prime) : size_(std::move(prime)) {}
  explicit Field(const BinaryField& binary)
      : size_(Integer(1) << binary.degree()), binary_(binary) {}

  const Integer& size() const { return size_; }
  const std::optional<BinaryField>& binary() const { return binary_; }
  bool contains(const Integer& a) const { return a >= 0 && a < size_; }

  Integer add(const Integer& a, const Integer& b) const;
  Integer subtract(const Integer& a, const Integer& b) const;
  Integer multiply(const Integer& a, const Integer& b) const;
  Integer divide(const Integer& a, const Integer& b) const;

 private:
  Integer size_;
  std::optional<BinaryField> binary_;
};

struct Point {
  Integer x, y;
  bool infinite = false;

  static Point infinity() { return {0, 0, true}; }
  bool operator==(const Point&) const = default;
};

// y^2 = x^3 + ax + b over a prime field, or y^2 + xy = x^3 + ax^2 + b over a binary one.
class Curve {
 public:
  Curve(Field field, Integer a, Integer b)
      : field_(std::move(field)), a_(std::move(a)), b_(std::move(b)) {}

  const Field& field() const { return field_; }
  const Integer& a() const { return a_; }
  const Integer& b() const { return b_; }
  std::string equation() const;

  bool is_koblitz() const { return field_.binary() && a_ <= 1 && b_ == 1; }
  bool is_singular() const;
  bool contains(const Point& point) const;

  Point negate(const Point& point) const;
  Point add(const Point& first, const Point& second) const;
  // The scalar is not negative.
  Point multiply(const Integer& scalar, const Point& point) const;

  // Of the chord or tangent through two finite points, or nothing when it is vertical.
  std::optional<Integer> slope(const Point& first, const Point& second) const;

 private:
  Field field_;
  Integer a_, b_;
};

// The question for which k the target is k times the base.
struct Instance {
  Curve curve;
  Integer order;  // of the base, or a multiple of that
  Point base, target;
};

}  // namespace wagner::curves

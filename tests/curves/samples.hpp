// Fields, curves and instances for tests.
#pragma once

#include <vector>

#include "curves/curve.hpp"
#include "curves/factor.hpp"
#include "curves/linear_map.hpp"

namespace wagner::curves::test {

inline Integer prime_after(const Integer& value) {
  Integer prime;
  mpz_nextprime(prime.get_mpz_t(), value.get_mpz_t());
  return prime;
}

inline BinaryField first_field(int degree) {
  for (uint64_t tail = 1;; tail += 2) {
    const BinaryField field(Polynomial::monomial(degree) ^ Polynomial{tail});
    if (field.is_field()) return field;
  }
}

// Values at the edges of words and of the range, and some random ones.
inline std::vector<Integer> samples_below(const Integer& limit, Random& random) {
  std::vector<Integer> values{0, 1, 2, limit - 1, limit - 2, limit / 2, limit / 2 + 1};
  for (int bits = 32; bits <= bit_length(limit); bits += 32) {
    for (const int offset : {-1, 0, 1}) values.emplace_back((Integer(1) << bits) + offset);
    values.emplace_back(limit - (Integer(1) << bits));
  }
  for (int i = 0; i < 20; ++i) values.push_back(random_below(random, limit));
  for (Integer& value : values) value = residue(value, limit);
  return values;
}

inline std::vector<Point> all_points(const Curve& curve) {
  std::vector<Point> points{Point::infinity()};
  for (Integer x = 0; x < curve.field().size(); ++x) {
    for (Integer y = 0; y < curve.field().size(); ++y) {
      if (curve.contains({x, y})) points.push_back({x, y});
    }
  }
  return points;
}

// By repeated addition.
inline std::vector<Point> all_multiples(const Curve& curve, const Point& point) {
  std::vector<Point> multiples{Point::infinity()};
  for (Point sum = point; !sum.infinite; sum = curve.add(sum, point)) multiples.push_back(sum);
  return multiples;
}

// With y = xz the equation is z^2 + z = x + a + b / x^2, which is linear in z.
inline Point random_binary_point(const Curve& curve, Random& random) {
  const Field& field = curve.field();
  for (;;) {
    // The image of 1 is zero, so a random column stands in for it.
    Columns columns{to_polynomial(random_below(random, field.size()))};
    for (int i = 1; i < field.binary()->degree(); ++i) {
      columns.push_back(field.binary()->square(Polynomial::monomial(i)) ^ Polynomial::monomial(i));
    }
    const std::optional<Columns> inverse = invert(columns);
    if (!inverse) continue;
    const Integer x = random_below(random, field.size());
    const Integer right = x ^ curve.a() ^ field.divide(curve.b(), field.multiply(x, x));
    const Point point{x, field.multiply(x, to_integer(LinearMap(*inverse)(to_polynomial(right))))};
    if (curve.contains(point)) return point;
  }
}

// In a subgroup whose order is the largest prime of at most `most_bits`. The target is the base.
inline Instance koblitz_instance(int degree, int a, int most_bits = 256) {
  const Curve curve(Field(first_field(degree)), a, 1);
  const int first_trace = a == 1 ? 1 : -1;
  Integer before = 2, trace = first_trace;
  for (int i = 1; i < degree; ++i) {
    before = first_trace * trace - 2 * before;
    swap(before, trace);
  }
  const Integer points = curve.field().size() + 1 - trace;
  PrimePower order;
  for (const PrimePower& power : factor(points).powers) {
    if (bit_length(power.prime) <= most_bits) order = power;
  }
  Point base = Point::infinity();
  for (Random random(degree); base.infinite;) {
    base = curve.multiply(points / order.value(), random_binary_point(curve, random));
  }
  return {curve, order.prime, base, base};
}

}  // namespace wagner::curves::test

#include "curves/subgroup.hpp"

namespace wagner::curves {
namespace {

// Miller's function with divisor order * (base) - order * (O), at a finite point. The result is
// zero when the point is a zero or pole on the way, and so a multiple of the base.
Integer miller(const Curve& curve, const Point& base, const Integer& order, const Point& at) {
  const Field& field = curve.field();
  Integer numerator = 1, denominator = 1;
  Point sum = base;
  const auto add = [&](const Point& term) {
    Point next = curve.add(sum, term);
    if (!sum.infinite && !term.infinite) {
      Integer line = field.subtract(at.x, sum.x);
      if (!next.infinite) {
        line = field.subtract(field.subtract(at.y, sum.y),
                              field.multiply(*curve.slope(sum, term), line));
        denominator = field.multiply(denominator, field.subtract(at.x, next.x));
      }
      numerator = field.multiply(numerator, line);
    }
    sum = std::move(next);
  };
  for (int bit = bit_length(order) - 2; bit >= 0; --bit) {
    numerator = field.multiply(numerator, numerator);
    denominator = field.multiply(denominator, denominator);
    add(sum);
    if (mpz_tstbit(order.get_mpz_t(), bit) != 0) add(base);
  }
  return field.divide(numerator, denominator);
}

// Tonelli and Shanks's method, modulo an odd prime.
std::optional<Integer> square_root(const Integer& value, const Integer& prime) {
  const auto power = [&](const Integer& base, const Integer& exponent) {
    return power_modulo(base, exponent, prime);
  };
  if (value == 0) return value;
  if (power(value, prime / 2) != 1) return std::nullopt;
  Integer non_square = 2;
  while (power(non_square, prime / 2) == 1) ++non_square;
  // value^exponent * non_square^correction = 1 throughout.
  Integer exponent = prime / 2, correction = 0;
  while (exponent % 2 == 0) {
    exponent /= 2;
    correction /= 2;
    if (power(value, exponent) * power(non_square, correction) % prime != 1) {
      correction += prime / 2;
    }
  }
  return power(value, (exponent + 1) / 2) * power(non_square, correction / 2) % prime;
}

}  // namespace

bool generates(const Curve& curve, const Point& generator, const Integer& order,
               const Point& candidate) {
  if (!curve.multiply(order, candidate).infinite) return false;
  // The curve's group is cyclic at every prime that does not divide q - 1. At the others the Weil
  // pairing of the two points must be trivial.
  Integer cyclic = order;
  for (Integer shared; (shared = gcd(cyclic, curve.field().size() - 1)) != 1;) cyclic /= shared;
  const Integer rest = order / cyclic;
  const Point first = curve.multiply(cyclic, generator);
  const Point second = curve.multiply(cyclic, candidate);
  if (second.infinite) return true;
  const Integer forward = miller(curve, first, rest, second);
  const Integer backward = miller(curve, second, rest, first);
  if (forward == 0 || backward == 0) return true;
  return forward == (rest % 2 == 0 ? backward : curve.field().subtract(0, backward));
}

std::optional<Integer> frobenius_scalar(const Curve& curve, const Point& point,
                                        const Integer& order) {
  // The scalar is a root of s^2 - trace * s + 2.
  const int trace = curve.a() == 1 ? 1 : -1;
  const std::optional<Integer> root = square_root(residue(-7, order), order);
  if (!root) return std::nullopt;
  const Point image{curve.field().multiply(point.x, point.x),
                    curve.field().multiply(point.y, point.y)};
  for (const int sign : {1, -1}) {
    Integer scalar = residue((trace + sign * *root) * ((order + 1) / 2), order);
    if (curve.multiply(scalar, point) == image) return scalar;
  }
  return std::nullopt;
}

}  // namespace wagner::curves

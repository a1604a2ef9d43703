#include "curves/binary_field.hpp"

namespace wagner::curves {
namespace {

// Products are built with the modulus shifted to this degree, so that the four bits that overflow
// are always the top ones.
constexpr int aligned_degree = 188;

std::array<Polynomial, 16> small_multiples(const Polynomial& a) {
  std::array<Polynomial, 16> multiples{Polynomial{}, a};
  for (size_t i = 2; i < multiples.size(); i += 2) {
    multiples[i] = multiples[i / 2] << 1;
    multiples[i + 1] = multiples[i] ^ a;
  }
  return multiples;
}

}  // namespace

BinaryField::BinaryField(const Polynomial& modulus) : modulus_(modulus), degree_(modulus.degree()) {
  for (const Polynomial& multiple : small_multiples(modulus << (aligned_degree - degree_))) {
    overflow_[multiple.high >> 60] = multiple;
  }
}

Polynomial BinaryField::multiply(const Polynomial& a, const Polynomial& b) const {
  const std::array<Polynomial, 16> multiples = small_multiples(a << (aligned_degree - degree_));
  const Words digits = b.words();
  Polynomial product;
  for (int place = (degree_ - 1) / 4; place >= 0; --place) {
    product = (product << 4) ^ multiples[digits[place / 16] >> (place % 16 * 4) & 15];
    product ^= overflow_[product.high >> 60];
  }
  return product >> (aligned_degree - degree_);
}

Polynomial BinaryField::inverse(const Polynomial& a) const {
  // Euclid's algorithm, in which u = a * u_factor and v = a * v_factor throughout.
  Polynomial u = a, v = modulus_, u_factor{1}, v_factor;
  int v_degree = degree_;
  for (int u_degree = u.degree(); u_degree > 0; u_degree = u.degree()) {
    if (u_degree < v_degree) {
      std::swap(u, v);
      std::swap(u_factor, v_factor);
      std::swap(u_degree, v_degree);
    }
    u ^= v << (u_degree - v_degree);
    u_factor ^= v_factor << (u_degree - v_degree);
  }
  return u.is_zero() ? Polynomial{} : u_factor;
}

Polynomial BinaryField::factors_of_degree(int degree) const {
  // z^(2^d) - z is the product of all irreducible polynomials whose degree divides d.
  const Polynomial z = divide(Polynomial{2}, modulus_).remainder;
  Polynomial power = z;
  Polynomial lower{1};  // the factors whose degree is a proper divisor
  for (int d = 1;; ++d) {
    power = square(power);
    if (degree % d != 0) continue;
    const Polynomial dividing = common_divisor(modulus_, power ^ z);
    const Polynomial fresh = divide(dividing, common_divisor(dividing, lower)).quotient;
    if (d == degree) return fresh;
    Polynomial product;
    for (int bit = 0; bit <= fresh.degree(); ++bit) {
      if (fresh.bit(bit)) product ^= lower << bit;
    }
    lower = product;
  }
}

}  // namespace wagner::curves

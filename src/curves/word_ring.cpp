#include "curves/word_ring.hpp"

#include "base/random.hpp"

namespace wagner::curves {
namespace {

// A polynomial with coefficients in the field, constant term first, with no leading zeros.
using Coefficients = std::vector<Polynomial>;

void trim_zeros(Coefficients& a) {
  while (!a.empty() && a.back().is_zero()) a.pop_back();
}

Coefficients common_factor(const BinaryField& field, Coefficients a, Coefficients b) {
  for (trim_zeros(b); !b.empty(); std::swap(a, b)) {
    const Polynomial scale = field.inverse(b.back());
    while (a.size() >= b.size()) {
      const Polynomial quotient = field.multiply(a.back(), scale);
      const size_t gap = a.size() - b.size();
      for (size_t i = 0; i < b.size(); ++i) a[gap + i] ^= field.multiply(quotient, b[i]);
      trim_zeros(a);
    }
  }
  return a;
}

// Berlekamp's trace algorithm, for an irreducible binary polynomial of the field's own degree.
Polynomial find_root(const BinaryField& field, const Polynomial& irreducible) {
  const int degree = field.degree();
  const BinaryField quotient(irreducible);
  Coefficients factor;
  for (int i = 0; i <= degree; ++i) factor.push_back({irreducible.bit(i) ? 1U : 0U});
  for (Random random(0); factor.size() > 2;) {
    // The trace of scalar * X vanishes on about half of the roots.
    Polynomial scalar = Polynomial{random.next(), random.next(), random.next()} >> (192 - degree);
    Polynomial power{2};
    Coefficients trace(degree);
    for (int conjugate = 0; conjugate < degree; ++conjugate) {
      for (int i = 0; i < degree; ++i) {
        if (power.bit(i)) trace[i] ^= scalar;
      }
      scalar = field.square(scalar);
      power = quotient.square(power);
    }
    Coefficients part = common_factor(field, factor, trace);
    if (part.size() > 1) factor = std::move(part);
  }
  return field.multiply(factor[0], field.inverse(factor[1]));
}

}  // namespace

std::optional<WordRing> find_word_ring(const BinaryField& field) {
  const int bits = field.degree() <= 128 ? 128 : 136;
  const uint64_t tails = bits == 128 ? 1 << 13 : 1 << 8;
  for (uint64_t tail = 1; tail < tails; ++tail) {
    const BinaryField ring(Polynomial::monomial(bits) ^ Polynomial{tail});
    const Polynomial factor = ring.factors_of_degree(field.degree());
    if (factor.degree() != field.degree()) continue;
    const Polynomial root = find_root(field, factor);
    Columns powers{Polynomial{1}};
    for (int i = 1; i < bits; ++i) powers.push_back(field.multiply(powers.back(), root));
    const Columns basis(powers.begin(), powers.begin() + field.degree());
    return WordRing{bits, tail, LinearMap(powers), LinearMap(*invert(basis))};
  }
  return std::nullopt;
}

}  // namespace wagner::curves

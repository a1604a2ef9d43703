#include <gtest/gtest.h>

#include "curves/invert_all.hpp"
#include "curves/isa.hpp"
#include "curves/normal_basis.hpp"
#include "curves/prime_fields.hpp"
#include "curves/samples.hpp"
#include "curves/word_ring.hpp"

namespace wagner::curves::test {
namespace {

template <typename Fast>
void expect_agrees_with_gmp(const Integer& prime) {
  SCOPED_TRACE(hex_text(prime));
  const Fast field(prime);
  const Integer unscale = inverse_modulo(Integer(1) << scale_bits(prime), prime);
  Random random(1);
  const std::vector<Integer> values = samples_below(prime, random);
  for (const Integer& a : values) {
    const auto limbs = Fast::limbs(a);
    ASSERT_EQ(field.value(field.element(a)), a);
    ASSERT_EQ(Fast::integer(field.make_even(limbs)), a % 2 == 0 ? a : prime - a);
    ASSERT_EQ(field.value(field.inverse(field.element(a))), inverse_modulo(a, prime));
    for (const Integer& b : values) {
      ASSERT_EQ(Fast::integer(field.reduce(field.subtract(limbs, Fast::limbs(b)))),
                residue(a - b, prime));
      const auto difference = field.difference(limbs, Fast::limbs(b));
      ASSERT_EQ(Fast::integer(field.reduce(field.multiply_short(limbs, difference))),
                residue(a * (a - b) * unscale, prime));
      ASSERT_EQ(Fast::integer(field.reduce(field.multiply(limbs, Fast::limbs(b)))),
                a * b * unscale % prime);
    }
  }
}

// The least, a middling and nearly the greatest prime of N limbs.
template <size_t N, typename Multiplier = Comba>
void expect_montgomery_agrees() {
  const Integer limit = Integer(1) << 64 * N;
  for (const Integer& floor : std::vector<Integer>{(limit >> 64) + 1, limit / 3, limit - 1000}) {
    expect_agrees_with_gmp<Montgomery<N, Multiplier>>(prime_after(floor));
  }
}

template <typename Multiplier>
void expect_secp112_agrees() {
  using Fast = Secp112Field<Multiplier>;
  const Integer limit = Integer(1) << 128, prime = (limit - 3) / secp112r1_cofactor;
  expect_agrees_with_gmp<Fast>(prime);
  // Its loose elements take any 128 bits.
  const Fast field(prime);
  Random random(2);
  std::vector<Integer> values = samples_below(limit, random);
  values.insert(values.end(), {limit - 3, limit - 4, prime, prime * 5, prime * 76438 - 1});
  for (const Integer& a : values) {
    for (const Integer& b : values) {
      ASSERT_EQ(Fast::integer(field.reduce(field.multiply(Fast::limbs(a), Fast::limbs(b)))),
                a * b % prime);
      const auto small = Fast::limbs(b % (2 * prime)), least = Fast::limbs(b % prime);
      ASSERT_EQ(Fast::integer(field.reduce(field.multiply_short(Fast::limbs(a), small))),
                a * b % prime);
      ASSERT_EQ(Fast::integer(field.reduce(field.subtract(Fast::limbs(a), least))),
                residue(a - b, prime));
    }
  }
}

TEST(PrimeFields, CombaAgreesWithGmp) {
  expect_montgomery_agrees<1>();
  expect_montgomery_agrees<2>();
  expect_montgomery_agrees<3>();
  expect_montgomery_agrees<4>();
  expect_secp112_agrees<Comba>();
}

#if defined(__x86_64__)
TEST(PrimeFields, MulxAgreesWithGmp) {
  if (!may_use_mulx()) GTEST_SKIP() << "this processor has no mulx";
  expect_montgomery_agrees<2, MulxRows>();
  expect_montgomery_agrees<3, MulxRows>();
  expect_montgomery_agrees<4, MulxRows>();
  expect_secp112_agrees<MulxRows>();
}
#endif

TEST(PrimeFields, InvertsAnyNumberOfValuesAtOnce) {
  const Integer prime = prime_after(Integer(1) << 100);
  const Montgomery<2> field(prime);
  Random random(3);
  std::vector<Limbs<2>> values, inverses;
  while (values.size() < 12) {
    values.push_back(field.element(random_below(random, prime)));
    inverses.emplace_back();
    invert_all(field, values.data(), inverses.data(), values.size());
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(inverses[i], field.inverse(values[i]));
  }
  values[6] = {};
  invert_all(field, values.data(), inverses.data(), values.size());
  EXPECT_EQ(inverses, std::vector<Limbs<2>>(values.size()));
}

// Kronecker's substitution: with a byte for each coefficient, no carry reaches the next one.
Integer binary_product_by_gmp(const Integer& a, const Integer& b, const Integer& modulus) {
  const auto spread = [](const Integer& value) {
    Integer wide;
    for (int bit = 0; bit < bit_length(value); ++bit) {
      if (mpz_tstbit(value.get_mpz_t(), bit) != 0) mpz_setbit(wide.get_mpz_t(), 8 * bit);
    }
    return wide;
  };
  const Integer wide = spread(a) * spread(b);
  Integer product;
  for (int bit = bit_length(wide) / 8; bit >= 0; --bit) {
    product = product * 2 + mpz_tstbit(wide.get_mpz_t(), 8 * bit);
    if (bit_length(product) == bit_length(modulus)) product ^= modulus;
  }
  return product;
}

TEST(BinaryFields, AgreeWithGmp) {
  Random random(4);
  for (const int degree : {2, 3, 17, 63, 64, 65, 97, 127, 128, 131}) {
    const Field field(first_field(degree));
    const Integer modulus = to_integer(field.binary()->modulus());
    const std::vector<Integer> values = samples_below(field.size(), random);
    for (const Integer& a : values) {
      ASSERT_EQ(binary_product_by_gmp(a, field.divide(1, a), modulus), a == 0 ? 0 : 1);
      for (const Integer& b : values) {
        ASSERT_EQ(field.multiply(a, b), binary_product_by_gmp(a, b, modulus)) << degree;
      }
    }
  }
}

TEST(BinaryFields, AreAsManyAsGaussCounted) {
  for (const auto& [degree, irreducible] : {std::pair{2, 1}, {6, 9}, {7, 18}, {8, 30}, {12, 335}}) {
    int fields = 0;
    for (uint64_t tail = 0; tail >> degree == 0; ++tail) {
      fields += BinaryField(Polynomial::monomial(degree) ^ Polynomial{tail}).is_field() ? 1 : 0;
    }
    EXPECT_EQ(fields, irreducible) << degree;
  }
}

TEST(BinaryFields, SquaringRotatesNormalCoordinates) {
  Random random(5);
  for (const int degree : {5, 64, 131}) {
    const BinaryField field = first_field(degree);
    const NormalBasis basis(field);
    const Polynomial element = to_polynomial(random_below(random, Integer(1) << degree));
    Polynomial power = element;
    for (int times = 0; times <= degree; ++times, power = field.square(power)) {
      ASSERT_EQ(basis.frobenius(element, times), power);
      ASSERT_EQ(basis.coordinates(power).weight(), basis.coordinates(element).weight());
    }
  }
}

TEST(BinaryFields, AreQuotientsOfWordRings) {
  Random random(6);
  for (int degree = 17; degree <= 131; ++degree) {
    const BinaryField field = first_field(degree);
    const std::optional<WordRing> ring = find_word_ring(field);
    ASSERT_EQ(ring.has_value(), degree != 129) << degree;
    if (!ring) continue;
    const BinaryField words(Polynomial::monomial(ring->bits) ^ Polynomial{ring->tail});
    const Polynomial a = to_polynomial(random_below(random, Integer(1) << degree));
    const Polynomial b = to_polynomial(random_below(random, Integer(1) << ring->bits));
    ASSERT_EQ(ring->to_field(words.multiply(ring->from_field(a), b)),
              field.multiply(a, ring->to_field(b)));
  }
}

}  // namespace
}  // namespace wagner::curves::test

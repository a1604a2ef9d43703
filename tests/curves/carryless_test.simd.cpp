#if defined(__x86_64__)
#include <gtest/gtest.h>
#include <hwy/base.h>
#include <immintrin.h>

#include "curves/isa.hpp"
#include "curves/samples.hpp"

HWY_PUSH_ATTRIBUTES("avx2,pclmul")
#include "curves/carryless_rings.hpp"

namespace wagner::curves::test {
namespace {

// Puts ab and ba, then a^2 and b^2.
template <typename Ring>
void ring_products(uint64_t tail, const Polynomial& a, const Polynomial& b, Polynomial* products) {
  const Ring ring(tail);
  typename Ring::Element first{}, second{};
  for (const int half : {0, 1}) {
    first.set(half, half == 0 ? a : b);
    second.set(half, half == 0 ? b : a);
  }
  for (const int half : {0, 1}) {
    products[half] = ring.multiply(first, second).get(half);
    products[2 + half] = ring.square(first).get(half);
  }
}

}  // namespace
}  // namespace wagner::curves::test
HWY_POP_ATTRIBUTES

namespace wagner::curves::test {
namespace {

template <typename Ring>
void expect_ring_agrees(uint64_t tail) {
  const BinaryField plain(Polynomial::monomial(8 * Ring::bytes) ^ Polynomial{tail});
  Random random(tail);
  const std::vector<Integer> values = samples_below(Integer(1) << 8 * Ring::bytes, random);
  for (const Integer& first : values) {
    for (const Integer& second : values) {
      const Polynomial a = to_polynomial(first), b = to_polynomial(second);
      std::array<Polynomial, 4> products;
      ring_products<Ring>(tail, a, b, products.data());
      ASSERT_EQ(products, (std::array{plain.multiply(a, b), plain.multiply(a, b), plain.square(a),
                                      plain.square(b)}));
    }
  }
}

template <typename Multiplier>
void expect_rings_agree() {
  for (const uint64_t tail : {1, 0x87, 0x1fff}) expect_ring_agrees<Ring128<Multiplier>>(tail);
  for (const uint64_t tail : {1, 0x2d, 0xff}) expect_ring_agrees<Ring136<Multiplier>>(tail);
}

TEST(CarrylessRings, NarrowAgreesWithShiftAndXor) {
  if (!may_use_carryless()) GTEST_SKIP() << "this processor has no AVX2 or no PCLMULQDQ";
  expect_rings_agree<NarrowCarryless>();
}

TEST(CarrylessRings, WideAgreesWithShiftAndXor) {
  if (!may_use_wide_carryless()) GTEST_SKIP() << "this processor has no VPCLMULQDQ";
  expect_rings_agree<WideCarryless>();
}

}  // namespace
}  // namespace wagner::curves::test
#endif

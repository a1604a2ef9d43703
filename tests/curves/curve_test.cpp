#include <gtest/gtest.h>

#include <algorithm>

#include "curves/multiples.hpp"
#include "curves/named_curves.hpp"
#include "curves/samples.hpp"
#include "curves/subgroup.hpp"

namespace wagner::curves::test {
namespace {

// Many of their groups are not cyclic.
std::vector<Curve> tiny_curves() {
  std::vector<Curve> curves;
  for (const Field& field : {Field(3), Field(13), Field(31), Field(first_field(4))}) {
    for (Integer a = 0; a < 3; ++a) {
      for (Integer b = 0; b < 8 && b < field.size(); ++b) curves.emplace_back(field, a, b);
    }
  }
  std::erase_if(curves, [](const Curve& curve) { return curve.is_singular(); });
  return curves;
}

TEST(Curves, TinyOnesAreGroups) {
  Random random(1);
  for (const Curve& curve : tiny_curves()) {
    SCOPED_TRACE(curve.equation());
    const std::vector<Point> points = all_points(curve);
    for (const Point& first : points) {
      ASSERT_TRUE(curve.multiply(points.size(), first).infinite);
      ASSERT_TRUE(curve.add(first, curve.negate(first)).infinite);
      for (const Point& second : points) {
        const Point& third = points[random.below(points.size())];
        const Point sum = curve.add(first, second);
        ASSERT_TRUE(curve.contains(sum));
        ASSERT_EQ(curve.add(sum, third), curve.add(curve.add(third, second), first));
      }
    }
  }
}

TEST(Curves, ThePairingFindsExactlyTheMultiples) {
  int outsiders_of_fitting_order = 0;
  for (const Curve& curve : tiny_curves()) {
    const std::vector<Point> points = all_points(curve);
    for (const Point& generator : points) {
      const std::vector<Point> group = all_multiples(curve, generator);
      for (const Point& point : points) {
        const bool is_member = std::ranges::find(group, point) != group.end();
        ASSERT_EQ(generates(curve, generator, group.size(), point), is_member) << curve.equation();
        if (!is_member && curve.multiply(group.size(), point).infinite) {
          ++outsiders_of_fitting_order;
        }
      }
    }
  }
  EXPECT_GT(outsiders_of_fitting_order, 1000);
}

TEST(Curves, NamedOnesHaveTheirPointsAndOrders) {
  Random random(2);
  for (const auto& [name, instance] : named_curves()) {
    SCOPED_TRACE(name);
    const auto& [curve, order, base, target] = instance;
    EXPECT_TRUE(is_prime(order));
    for (const Point& point : {base, target}) {
      EXPECT_TRUE(curve.contains(point));
      EXPECT_TRUE(curve.multiply(order, point).infinite);
    }
    const Integer scalar = random_below(random, 1 << 20);
    EXPECT_EQ(Multiples(curve, base, 20).times(scalar), curve.multiply(scalar, base));
    if (curve.is_koblitz()) {
      const Integer frobenius = frobenius_scalar(curve, base, order).value();
      EXPECT_EQ(power_modulo(frobenius, curve.field().binary()->degree(), order), 1);
    }
  }
}

TEST(Factors, AreThePrimesThatWereMultiplied) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<PrimePower> powers;
    Integer product = 1;
    for (const int bits : {3, 18, 24, 34, 100}) {
      const Integer floor = Integer(1) << bits;
      powers.push_back({prime_after(floor + random_below(random, floor)),
                        1 + static_cast<int>(random.below(bits < 30 ? 3 : 1))});
      product *= powers.back().value();
    }
    const Factors factors = factor(product);
    ASSERT_EQ(factors.powers.size(), powers.size()) << product;
    for (size_t i = 0; i < powers.size(); ++i) {
      EXPECT_EQ(factors.powers[i].prime, powers[i].prime);
      EXPECT_EQ(factors.powers[i].exponent, powers[i].exponent);
    }
  }
}

TEST(Factors, TooLargeToFindAreTakenFromHints) {
  const Integer first = prime_after(Integer(1) << 120), second = prime_after(first << 5);
  const Factors factors = factor(4 * first * second, {second});
  ASSERT_EQ(factors.powers.size(), 3);
  EXPECT_EQ(factors.powers[1].prime, first);
}

}  // namespace
}  // namespace wagner::curves::test

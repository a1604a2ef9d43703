#include <gtest/gtest.h>

#include <cmath>

#include "base/vector_target.hpp"
#include "curves/isa.hpp"
#include "curves/named_curves.hpp"
#include "dlog/adding_walk.hpp"
#include "dlog/instances.hpp"
#include "dlog/koblitz_lanes.hpp"
#include "dlog/pohlig_hellman.hpp"

namespace wagner::dlog::test {
namespace {

using curves::test::koblitz_instance;

template <typename Check>
void for_each_kernel(const Check& check) {
  for (const char* target : {"portable", "auto"}) {
    SCOPED_TRACE(target);
    limit_vector_target(target);
    check();
  }
}

void expect_ends_are_retraced(const CurveWalk& walk, size_t lanes, uint64_t steps) {
  SCOPED_TRACE(walk.description() + " on " + walk.instance().curve.equation());
  const auto& [curve, order, base, target] = walk.instance();
  const TrailRules rules = walk.rules_near(16);
  std::vector<DistinguishedPoint> ends;
  EXPECT_EQ(walk.walker(rules, lanes, Random(1))->advance(steps, ends), lanes * steps);
  ASSERT_GT(ends.size(), 0);
  for (const DistinguishedPoint& end : ends) {
    const Trail trail = walk.retrace(rules, end.seed).value();
    ASSERT_EQ(walk.hash(trail.point), end.hash);
  }
  const Trail last = walk.retrace(rules, ends.back().seed).value();
  const auto times = [&](const Integer& scalar, const Point& point) {
    const curves::Curve& on = walk.instance().curve;
    return on.multiply(abs(scalar), scalar < 0 ? on.negate(point) : point);
  };
  EXPECT_EQ(curve.add(times(last.of_base, base), times(last.of_target, target)), last.point);
}

TEST(Kernels, EndWherePlainArithmeticDoesOnNamedCurves) {
  for_each_kernel([] {
    for (const curves::NamedCurve& named : curves::named_curves()) {
      expect_ends_are_retraced(*choose_walk(named.instance), 37, 50);
    }
  });
}

TEST(Kernels, TakeTheAddingWalksStepsInFieldsOfAllSizes) {
  Random random(2);
  for (const int bits : {40, 64, 65, 128, 129, 192, 193, 256}) {
    const Integer prime = curves::test::prime_after((Integer(1) << bits) - 2000);
    const AddingWalk walk(uncounted_instance(prime, random));
    for_each_kernel([&] {
      const std::unique_ptr<Lanes> lanes = walk.lanes(40, 7);
      for (size_t lane = 0; lane < 7; ++lane) lanes->put(lane, walk.table()[lane]);
      std::vector<size_t> arrived;
      for (int step = 0; step < 50; ++step) {
        const Point before = lanes->get(step % 7);
        lanes->step(arrived);
        const Point after = lanes->get(step % 7), next = walk.next(before);
        ASSERT_TRUE(after == next || after == walk.escape(next)) << bits;
      }
    });
  }
}

// Here points often meet their own entries, and cycles are everywhere.
TEST(Kernels, SurviveATinyGroup) {
  const AddingWalk walk(prime_instance_of_18_bits());
  expect_ends_are_retraced(walk, 64, 1000);
}

TEST(Kernels, EscapeFruitlessCycles) {
  Random random(3);
  const AddingWalk walk(uncounted_instance(curves::test::prime_after(Integer(1) << 60), random));
  // One step in 512 enters a cycle, so without escapes few trails of this length would end.
  const TrailRules rules{10, 1024};
  std::vector<DistinguishedPoint> ends;
  const auto steps = static_cast<double>(walk.walker(rules, 16, random)->advance(1 << 16, ends));
  EXPECT_NEAR(steps / static_cast<double>(ends.size()), 1024, 200);
}

void expect_koblitz_steps(const KoblitzWalk& walk, Lanes& lanes, size_t count, int criterion) {
  const curves::Curve& curve = walk.instance().curve;
  std::vector<Point> points{walk.instance().base};
  while (points.size() < count) points.push_back(curve.add(points.back(), points[0]));
  for (size_t lane = 0; lane < count; ++lane) lanes.put(lane, points[lane]);
  for (int step = 0; step < 4; ++step) {
    std::vector<size_t> arrived, expected;
    lanes.step(arrived);
    for (size_t lane = 0; lane < count; ++lane) {
      Point& point = points[lane];
      Point image = point;
      for (int j = 3 + walk.weight(curves::to_polynomial(point.x)) / 2 % 8; j > 0; --j) {
        image = {curve.field().multiply(image.x, image.x),
                 curve.field().multiply(image.y, image.y)};
      }
      point = curve.add(point, image);
      ASSERT_EQ(lanes.get(lane), point) << curve.equation();
      if (walk.weight(curves::to_polynomial(point.x)) <= criterion) expected.push_back(lane);
    }
    ASSERT_EQ(arrived, expected);
  }
}

TEST(Kernels, TakeTheKoblitzWalksStepsInFieldsOfAllSizes) {
  for (const int degree : {19, 41, 49, 65, 71, 73, 121, 127, 129, 131}) {
    const Instance instance = koblitz_instance(degree, 1);
    const KoblitzWalk walk(instance, KoblitzWalk::frobenius_scalar(instance).value());
    const int criterion = degree / 2;
    expect_koblitz_steps(walk, *portable_koblitz_lanes(walk, criterion, 3), 3, criterion);
    for (const bool wide : {false, true}) {
      if (!walk.ring() || (wide && !curves::may_use_wide_carryless())) continue;
      expect_koblitz_steps(walk, *carryless_koblitz_lanes(walk, criterion, 70, wide), 70,
                           criterion);
    }
  }
}

TEST(KoblitzWalk, HashesAClassAsOne) {
  const Instance instance = koblitz_instance(41, 0);
  const KoblitzWalk walk(instance, KoblitzWalk::frobenius_scalar(instance).value());
  const uint64_t hash = walk.hash(instance.base);
  for (int times = 0; times < 41; ++times) {
    EXPECT_EQ(walk.hash(instance.curve.negate(walk.frobenius(instance.base, times))), hash);
  }
  EXPECT_NE(walk.hash(instance.curve.multiply(3, instance.base)), hash);
}

TEST(KoblitzWalk, HasThePublishedFiguresOfEcc2k130) {
  const auto walk = choose_walk(curves::named_curves().back().instance);
  EXPECT_NEAR(std::log2(walk->expected_steps()), 60.9, 0.05);
  EXPECT_EQ(walk->rules_near(0x1p25).criterion, 34);
}

}  // namespace
}  // namespace wagner::dlog::test

#include <gtest/gtest.h>

#include <cmath>
#include <iostream>
#include <numbers>

#include "base/error.hpp"
#include "base/units.hpp"
#include "dlog/instances.hpp"
#include "dlog/pohlig_hellman.hpp"
#include "rho/point_search.hpp"

namespace wagner::dlog::test {
namespace {

// Hides a random logarithm, finds it as a run does, and returns all the steps that took.
uint64_t steps_to_solve(Instance instance, Random& random) {
  const Integer log = 1 + curves::random_below(random, instance.order - 1);
  instance.target = instance.curve.multiply(log, instance.base);
  const std::unique_ptr<CurveWalk> walk = choose_walk(instance);
  const World world;
  PointSearch search(world, *walk, shape_search(*walk, {.memory_bytes = 256 * MiB}));
  search.start_walkers(1, random.next());
  uint64_t steps = 0;
  for (Resolution resolution; !resolution.answer;) {
    const PointBatch batch = search.walk_round();
    resolution = search.look_up(batch.points);
    steps += batch.steps + resolution.steps;
    EXPECT_EQ(resolution.answer.value_or(log.get_str()), log.get_str());
  }
  return steps;
}

// The mean of 400 searches has a standard error of 2.6%.
double steps_over_birthday_bound(const Instance& instance, int class_size) {
  constexpr int searches = 400;
  Random random(1);
  double steps = 0;
  for (int i = 0; i < searches; ++i) steps += static_cast<double>(steps_to_solve(instance, random));
  const double ratio =
      steps / searches / std::sqrt(std::numbers::pi / 2 * instance.order.get_d() / class_size);
  std::cout << "mean steps over the birthday bound: " << ratio << '\n';
  return ratio;
}

TEST(Searches, GainFromNegationAsTheorySays) {
  EXPECT_NEAR(steps_over_birthday_bound(prime_instance_of_30_bits(), 2), 1, 0.15);
}

TEST(Searches, GainFromFrobeniusAsTheorySays) {
  // A walk with 8 kinds of step needs at least sqrt(8 / 7) of the steps of a random one.
  const Instance instance = curves::test::koblitz_instance(43, 1);
  EXPECT_NEAR(steps_over_birthday_bound(instance, 2 * 43) / std::sqrt(8.0 / 7), 1, 0.15);
}

TEST(Searches, EndInTheSmallestGroups) {
  Random random(2);
  for (const Instance& instance :
       {prime_instance_of_18_bits(), curves::test::koblitz_instance(17, 1),
        curves::test::koblitz_instance(71, 0, 17)}) {
    for (int i = 0; i < 20; ++i) EXPECT_LT(steps_to_solve(instance, random), 4000);
  }
}

TEST(Searches, FallBackToTheAddingWalkInASubfield) {
  const Instance instance = curves::test::koblitz_instance(38, 0);
  ASSERT_TRUE(needs_walk(instance.order));
  EXPECT_TRUE(choose_walk(instance)->identity().starts_with("adding walk"));
  Random random(3);
  EXPECT_GT(steps_to_solve(instance, random), 0);
}

// Stored points stay useful only while these hold.
TEST(Searches, KeepTheirDefinitions) {
  const auto end_of = [](const Instance& instance) {
    const std::unique_ptr<CurveWalk> walk = choose_walk(instance);
    return walk->hash(walk->retrace(walk->rules_near(1000), 12345).value().point);
  };
  EXPECT_EQ(end_of(prime_instance_of_30_bits()), 839672866790057210U);
  EXPECT_EQ(end_of(curves::test::koblitz_instance(43, 1)), 3121360212662014467U);
}

TEST(PohligHellman, SolvesOrRefusesEveryPairOfPoints) {
  for (const curves::Curve& curve :
       {curves::Curve(curves::Field(31), 0, 1), curves::Curve(curves::Field(31), 1, 0),
        curves::Curve(curves::Field(curves::test::first_field(5)), 0, 1)}) {
    const std::vector<Point> points = curves::test::all_points(curve);
    for (const Point& base : points) {
      const std::vector<Point> group = curves::test::all_multiples(curve, base);
      for (const Point& target : points) {
        const Problem problem{{}, "", {curve, points.size(), base, target}};
        const auto member = std::ranges::find(group, target);
        if (member == group.end()) {
          ASSERT_THROW(PohligHellman{problem}, Error);
        } else {
          ASSERT_EQ(PohligHellman(problem).solve(nullptr).value(), member - group.begin());
        }
      }
    }
  }
}

}  // namespace
}  // namespace wagner::dlog::test

#include "rho/point_search.hpp"

#include <gtest/gtest.h>

#include <sstream>

#include "base/units.hpp"
#include "toy_walk.hpp"

namespace wagner {
namespace {

// Checks the answer, and returns the steps.
double steps_to_collision(const test::ToyWalk& walk, const SearchShape& shape, uint64_t seed) {
  const World world;
  PointSearch search(world, walk, shape);
  search.start_walkers(1, seed);
  uint64_t steps = 0;
  Resolution resolution;
  while (!resolution.answer) {
    const PointBatch batch = search.walk_round();
    resolution = search.look_up(batch.points);
    steps += batch.steps + resolution.steps;
  }
  uint64_t first = 0;
  uint64_t second = 0;
  std::istringstream(*resolution.answer) >> first >> second;
  EXPECT_NE(first, second);
  EXPECT_EQ(walk.step(first), walk.step(second));
  return static_cast<double>(steps);
}

TEST(PointSearch, TakesTheStepsThatItsShapeExpects) {
  constexpr int trials = 1000;
  for (const int bits : {14, 26}) {
    double ratio = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const test::ToyWalk walk(bits, trial);
      const SearchShape shape = shape_search(walk, {.memory_bytes = GiB});
      ratio += steps_to_collision(walk, shape, trial) / shape.expected_steps / trials;
    }
    EXPECT_NEAR(ratio, 1, 0.07) << bits << " bits";
  }
}

TEST(PointSearch, EndsEvenWhenItsTableIsFarTooSmall) {
  const test::ToyWalk walk(24, 1);
  SearchShape shape = shape_search(walk, {.memory_bytes = GiB});
  shape.table_slots = 4;
  EXPECT_GT(steps_to_collision(walk, shape, 1), 0);
}

TEST(PointTable, FindsEveryPointUntilTwoThirdsFullAndNeverGrows) {
  PointTable table(3000);
  for (uint64_t i = 1; i <= 2000; ++i) ASSERT_FALSE(table.insert({i, mix(i)}));
  uint64_t found = 0;
  for (uint64_t i = 1; i <= 2000; ++i) found += table.insert({i, mix(i)}) == i ? 1 : 0;
  EXPECT_EQ(found, 2000U);
  for (uint64_t i = 2001; i <= 20000; ++i) table.insert({i, mix(i)});
  EXPECT_EQ(table.size(), 3000U);
}

TEST(SearchShape, KeepsTheTableWithinMemoryByLengtheningTrails) {
  const test::ToyWalk walk(64, 1);
  for (uint64_t bytes = 64 * KiB; bytes <= 64 * GiB; bytes *= 4) {
    const SearchShape shape = shape_search(walk, {3, 2, bytes});
    EXPECT_LT(shape.table_slots * sizeof(StoredPoint), bytes);
    EXPECT_GT(3.0 * static_cast<double>(shape.table_slots), 3 * shape.expected_points);
  }
  EXPECT_THROW(shape_search(walk, {1, 1, KiB}), Error);
}

TEST(SearchShape, TheMeanIsTheIntegralOfTheChanceOfFailure) {
  double integral = 0;
  for (int steps = 1000; steps < 10000; ++steps) integral += 1 - chance_of_merge(steps + 0.5, 1000);
  EXPECT_NEAR(steps_left(1000, 1000), integral / (1 - chance_of_merge(1000, 1000)), 0.01);
  EXPECT_DOUBLE_EQ(steps_left(0, 1000), 1000);
  EXPECT_GT(steps_left(1e9, 1000), 0);
}

}  // namespace
}  // namespace wagner

#include "rho/cycle.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "base/random.hpp"

namespace wagner {
namespace {

class CycleTest : public testing::TestWithParam<CycleMethod> {};

TEST_P(CycleTest, FindsTheMergeOfEveryShapeOfRho) {
  for (int tail = 0; tail < 40; ++tail) {
    for (int cycle = 1; cycle < 40; ++cycle) {
      auto search = start_cycle_search(GetParam(), 0);
      ASSERT_TRUE(search.advance([&](int x) { return x + 1 < tail + cycle ? x + 1 : tail; }));
      ASSERT_EQ(search.found(), tail > 0);
      if (tail == 0) continue;
      EXPECT_EQ(search.tortoise, tail - 1);
      EXPECT_EQ(search.hare, tail + cycle - 1);
      EXPECT_EQ(search.image, tail);
    }
  }
}

TEST_P(CycleTest, CanBeCopiedBetweenAnyTwoEvaluations) {
  using State = std::vector<uint64_t>;
  uint64_t calls = 0;
  const auto step = [&](const State& x) { return ++calls, State{mix(x[0] + 1) % 5000}; };
  auto whole = start_cycle_search(GetParam(), State{5000});
  auto pieces = whole;
  whole.advance(step);
  EXPECT_EQ(whole.evaluations, calls);
  while (!pieces.finished()) {
    auto copy = pieces;
    copy.advance(step, 1);
    pieces = copy;
  }
  EXPECT_TRUE(pieces.found());
  EXPECT_EQ(pieces.evaluations, whole.evaluations);
  EXPECT_EQ(pieces.hare, whole.hare);
}

TEST_P(CycleTest, TakesTheTheoreticalMean) {
  constexpr int trials = 4000;
  double evaluations = 0;
  for (uint64_t trial = 1; trial <= trials; ++trial) {
    auto search = start_cycle_search(GetParam(), uint64_t{0});
    search.advance([&](uint64_t x) { return mix(x + (trial << 32)) % (1 << 18); });
    evaluations += static_cast<double>(search.evaluations);
  }
  EXPECT_NEAR(evaluations / trials / 512 / mean_evaluations_per_root(GetParam()), 1, 0.04);
}

INSTANTIATE_TEST_SUITE_P(Methods, CycleTest,
                         testing::Values(CycleMethod::floyd, CycleMethod::brent));

}  // namespace
}  // namespace wagner

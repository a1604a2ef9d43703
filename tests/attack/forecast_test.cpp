#include "attack/forecast.hpp"

#include <gtest/gtest.h>

namespace wagner {
namespace {

// Ten rounds are expected, each with 3 s for a join and 1 s for the root.
PricedPlan ten_rounds() {
  PricedPlan priced;
  priced.plan.lists = {{.name = "join"}, {.name = "root"}};
  priced.cost.steps = {{.list = 0, .time = {.seconds = 3}}, {.list = 1, .time = {.seconds = 1}}};
  priced.cost.round_seconds = 4;
  priced.cost.odds = {.round_chance = 0.1, .rounds = 1000, .expected_runs = 10};
  return priced;
}

TEST(Forecast, TimeLeftFollowsTheModelThenTheStepsThenWholeRounds) {
  const PricedPlan priced = ten_rounds();
  AttackState state;
  Forecast forecast(priced, state, 1);
  EXPECT_DOUBLE_EQ(forecast.during("join", 0, 0).seconds_left, 40);

  forecast.step_done({.list = "join", .seconds = 1.5});
  EXPECT_DOUBLE_EQ(forecast.during("root", 0, 0).seconds_left, (40 - 3) / 2.0);

  forecast.step_done({.list = "root", .seconds = 6.5});
  ++state.round;
  EXPECT_DOUBLE_EQ(forecast.during("join", 0, 0).seconds_left, 10 * (1.5 + 6.5));
}

}  // namespace
}  // namespace wagner

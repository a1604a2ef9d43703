#include "plan/tree.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "plan/plan_file.hpp"
#include "plan/planner.hpp"
#include "plan/tree_search.hpp"
#include "plan/validate.hpp"

namespace wagner {
namespace {

// Minder and Sinclair's example in small: short lists grow before they are clamped in full.
TEST(Tree, ShortLeavesAreClampedUnequally) {
  const Shape shape{std::vector<Block>(8, {1 << 8}), 44};
  const Plan plan = *build_tree(shape, {.list_bits = 12, .leaves = 8});
  EXPECT_EQ(plan.key_bits(8), 4);
  EXPECT_EQ(plan.key_bits(12), 12);
  EXPECT_TRUE(is_complete(plan, shape));
}

Shape any_shape(Random& random) {
  const bool is_matrix = random.below(2) == 0;
  Shape shape{.bits = 8 + static_cast<int>(random.below(150)), .can_linearize = is_matrix};
  const int picks = is_matrix ? 1 + static_cast<int>(random.below(2)) : 1;
  const uint64_t block = 2 + random.below(1 << 12);
  for (uint64_t count = 2 + random.below(30); count > 0; --count) {
    shape.blocks.push_back(
        {is_matrix ? block : 1 + random.below(uint64_t{1} << random.below(24)), picks});
  }
  return shape;
}

TEST(Planner, EveryPlanIsSoundAndSurvivesItsFile) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Shape shape = any_shape(random);
    const Site site{.nodes = 1 + random.below(3),
                    .cores = 4,
                    .memory_bytes = 64 * MiB << random.below(8),
                    .disk_bytes = random.below(20) * GiB};
    const PricedPlan priced = choose_plan(shape, site, {}, 1);
    ASSERT_EQ(find_flaw(priced.plan, working_shape(shape, priced.plan.linearized), 1).value_or(""),
              "");
    const Table saved = parse_toml(to_toml({{"plan", plan_table(priced.plan)}}), {}).table("plan");
    const PricedPlan again = choose_plan(shape, site, Pins::read(saved), 1);
    ASSERT_EQ(plan_table(again.plan), plan_table(priced.plan));
    ASSERT_EQ(again.cost.expected_seconds, priced.cost.expected_seconds);
  }
}

TEST(Planner, BudgetsNeverChangeTheEntriesOfAPinnedPlan) {
  const Shape shape{
      std::vector<Block>(24, {1 << 14, 2}), 192, Group::exclusive_or, {}, 1, false, 0, true};
  for (const Method method :
       {Method::wagner, Method::two_phase, Method::pollard, Method::linearized}) {
    const auto entries = [&](const Site& site) {
      const Plan plan = choose_plan(shape, site, {.method = method, .list_bits = 25}, 1).plan;
      Json table = plan_table(plan);
      for (Json& list : table.at("list")) {
        for (const std::string prefix : {"", "recovery_"}) {
          for (const char* key :
               {"representation", "position_bits", "key_bits", "part_bits", "place"})
            list.erase(prefix + key);
        }
      }
      return table;
    };
    EXPECT_EQ(entries({.memory_bytes = 64 * GiB}),
              entries({.nodes = 7, .cores = 3, .memory_bytes = 100 * MiB, .disk_bytes = 99 * GiB}));
  }
}

}  // namespace
}  // namespace wagner

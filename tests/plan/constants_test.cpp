#include "plan/constants.hpp"

#include <gtest/gtest.h>

#include <set>

#include "engine/random_problem.hpp"
#include "plan/tree.hpp"

namespace wagner {
namespace {

TEST(Constants, AllRoundsDifferAndKeptListsStayWithinAnEpoch) {
  for (const Group group : {Group::exclusive_or, Group::addition}) {
    const test::RandomProblem problem({std::vector<Block>(4, {32}), 30, group}, 1);
    const Plan plan = *build_tree(problem.shape(), {.method = Method::two_phase,
                                                    .list_bits = 3,
                                                    .leaves = 4,
                                                    .precomputation = Precomputation::full});
    const ConstantSpace space(plan, problem.shape());
    ASSERT_EQ(space.rounds(), uint64_t{1} << (2 + 2 + 5));
    std::set<uint64_t> roots;
    for (uint64_t round = 0; round < *space.rounds(); ++round) {
      const Constants constants = space.of_round(problem, 7, round);
      const Constants first = space.of_round(problem, 7, constants.epoch_start);
      roots.insert(constants.lists.back().tag);
      for (int list = 0; list < plan.root(); ++list) {
        if (plan.lists[list].keep != Keep::kept) continue;
        ASSERT_EQ(constants.lists[list].tag, first.lists[list].tag);
      }
    }
    EXPECT_EQ(roots.size(), *space.rounds());
  }
}

// Stored runs are resumed with these very constants.
TEST(Constants, NeverChange) {
  const test::RandomProblem problem({std::vector<Block>(8, {1 << 30}), 120}, 1);
  const Plan plan = *build_tree(
      problem.shape(), {.list_bits = 28, .leaves = 8, .precomputation = Precomputation::full});
  EXPECT_EQ(ConstantSpace(plan, problem.shape()).of_round(problem, 7, 3).lists.back().tag,
            14580426524755063819U);
}

}  // namespace
}  // namespace wagner

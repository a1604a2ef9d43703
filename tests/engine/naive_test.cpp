// The engine against a solver of a few lines, on random trees in every layout and place.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <set>

#include "base/units.hpp"
#include "base/vector_target.hpp"
#include "engine/engine.hpp"
#include "plan/tree.hpp"
#include "plan/validate.hpp"
#include "random_problem.hpp"
#include "support/scratch.hpp"

namespace wagner {
namespace {

struct NaiveEntry {
  Wide value;
  std::vector<Pick> picks;
};

class NaiveSolver {
 public:
  NaiveSolver(const test::RandomProblem& problem, const Plan& plan, const Constants& constants)
      : problem_(problem) {
    for (int list = 0; list <= plan.root(); ++list) {
      const List& node = plan.lists[list];
      std::vector<NaiveEntry> entries{{constants.lists[list].added}};
      for (const Slot& slot : node.slots)
        entries = join(entries, choices(slot), constants.lists[list].negated, 0);
      if (!node.is_leaf())
        entries = join(join(entries, lists[node.left], false, 0), lists[node.right], true,
                       node.zero_bits);
      std::erase_if(entries, [&](const NaiveEntry& entry) {
        return !entry.value.low(node.zero_bits).is_zero();
      });
      lists.push_back(entries);
    }
  }

  std::vector<std::vector<NaiveEntry>> lists;

 private:
  Wide add(const Wide& first, const Wide& second, bool minus) const {
    return problem_.shape().group == Group::exclusive_or ? first ^ second
           : minus                                       ? first - second
                                                         : first + second;
  }

  std::vector<NaiveEntry> choices(const Slot& slot) const {
    std::vector<NaiveEntry> entries;
    if (slot.picks == 2)
      entries.push_back({{}, {{slot.block, slot.first}, {slot.block, slot.first}}});
    for (uint64_t one = slot.first; one < slot.first + slot.count; ++one) {
      if (slot.picks == 1)
        entries.push_back({problem_.value(slot.block, one), {{slot.block, one}}});
      for (uint64_t other = slot.first; slot.picks == 2 && other < one; ++other) {
        entries.push_back({problem_.value(slot.block, one) ^ problem_.value(slot.block, other),
                           {{slot.block, one}, {slot.block, other}}});
      }
    }
    return entries;
  }

  std::vector<NaiveEntry> join(const std::vector<NaiveEntry>& left,
                               const std::vector<NaiveEntry>& right, bool minus, int bits) const {
    std::vector<NaiveEntry> entries;
    for (const NaiveEntry& first : left) {
      for (const NaiveEntry& second : right) {
        if (((first.value.words[0] ^ second.value.words[0]) & low_mask(bits)) != 0) continue;
        entries.push_back({add(first.value, second.value, minus), first.picks});
        entries.back().picks.insert(entries.back().picks.end(), second.picks.begin(),
                                    second.picks.end());
      }
    }
    return entries;
  }

  const test::RandomProblem& problem_;
};

uint64_t naive_checksum(const std::vector<NaiveEntry>& entries, int zero_bits, int key_bits) {
  uint64_t sum = 0;
  for (const NaiveEntry& entry : entries) {
    const auto spread = static_cast<uint32_t>(
        ((entry.value.window(zero_bits) & low_mask(std::min(16, key_bits))) + 1) * 0x9e3779b1);
    sum += (spread ^ spread >> 15) * 0x85ebca6b;
  }
  return sum;
}

Solution as_solution(std::span<const Pick> picks) {
  Solution solution;
  for (const Pick& pick : picks) solution.positions.push_back(pick.block << 32 | pick.index);
  std::ranges::sort(solution.positions);
  return solution;
}

Shape random_shape(Random& random) {
  const bool pairs = random.below(3) == 0;
  Shape shape{.bits = static_cast<int>(random.below(2) == 0 ? 34 + random.below(10)
                                                            : 60 + random.below(300)),
              .group = !pairs && random.below(2) == 0 ? Group::addition : Group::exclusive_or};
  for (uint64_t blocks = 2 + random.below(12); blocks > 0; --blocks)
    shape.blocks.push_back({2 + random.below(pairs ? 9 : 40), pairs ? 2 : 1});
  return shape;
}

// The root compares so few bits that it reports a whole list.
void randomize_layouts(Plan& plan, const Shape& shape, Random& random) {
  plan.lists.back().zero_bits =
      std::min(shape.bits, plan.lists[plan.lists.back().left].zero_bits + 7);
  const ConstantSpace space(plan, shape);
  for (int join = 0; join <= plan.root(); ++join) {
    const List& node = plan.lists[join];
    if (node.is_leaf()) continue;
    const int part_bits = static_cast<int>(
        random.below(1 + std::min(4, plan.key_bits(join) / (space.varies_at(join) ? 2 : 1))));
    for (const int child : {node.left, node.right}) {
      const bool is_stored = plan.lists[child].keep != Keep::on_demand;
      const bool recomputes = is_stored && can_recompute(shape) && random.below(2) == 0;
      plan.lists[child].name = std::to_string(child);
      plan.lists[child].layout = {
          recomputes ? Representation::positions : Representation::value_and_positions, 0,
          static_cast<int>(random.below(9)), part_bits, is_stored && random.below(12) == 0};
    }
  }
}

void compare_rounds(const test::RandomProblem& problem, const Plan& plan, Random& random,
                    size_t& solutions) {
  const test::Scratch scratch;
  EngineSetup setup{.sizing = {.workers = 1 + static_cast<int>(random.below(2)),
                               .chunk_bytes = 512,
                               .extent_bytes = 4096,
                               .block_bytes = 4096,
                               .queue_bytes = 1 << 16,
                               .groups = 2,
                               .engine_bytes = GiB,
                               .capacity_bytes = MiB},
                    .most_capacity_bytes = GiB};
  if (std::ranges::any_of(plan.lists, [](const List& list) { return list.layout.on_disk; }))
    setup.store.paths = {scratch.path() / "store"};
  const World world;
  Engine engine(world, problem, setup);
  const ConstantSpace space(plan, problem.shape());
  const Geometry geometry = geometry_of(plan, problem.shape());
  for (uint64_t round = 0; round < std::min<uint64_t>(2, space.rounds().value_or(2)); ++round) {
    const Constants constants = space.of_round(problem, 5, round);
    const NaiveSolver naive(problem, plan, constants);
    const Findings findings = engine.search(
        {plan, constants, [](auto picks) { return std::optional(as_solution(picks)); }});
    for (const ListSummary& list : findings.lists) {
      ASSERT_EQ(list.entries, naive.lists[list.list].size()) << list.name;
      ASSERT_EQ(list.checksum,
                naive_checksum(naive.lists[list.list], plan.lists[list.list].zero_bits,
                               plan.key_bits(geometry[list.list].parent)));
    }
    std::set<Solution> expected;
    for (const NaiveEntry& entry : naive.lists.back()) {
      expected.insert(as_solution(entry.picks));
      Wide sum = problem.target(0);
      for (const Pick& pick : entry.picks) {
        const Wide value = problem.value(pick.block, pick.index);
        sum = problem.shape().group == Group::addition ? sum - value : sum ^ value;
      }
      ASSERT_TRUE(sum.low(plan.lists.back().zero_bits).is_zero()) << "the constants do not cancel";
    }
    ASSERT_TRUE(std::set(findings.solutions.begin(), findings.solutions.end()) == expected);
    solutions += expected.size();
  }
}

TEST(Engine, AgreesWithANaiveSolverOnRandomPlans) {
  size_t solutions = 0;
  int compared = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const test::RandomProblem problem(random_shape(random), seed << 20);
    TreeChoice choice{.method = std::array{Method::wagner, Method::two_phase}[random.below(2)],
                      .list_bits = 5 + static_cast<int>(random.below(3)),
                      .leaves = 2 << random.below(3),
                      .precomputation = static_cast<Precomputation>(random.below(2))};
    if (random.below(3) == 0) choice.on_demand_bits = static_cast<int>(random.below(2));
    std::optional<Plan> plan = build_tree(problem.shape(), choice);
    if (!plan) continue;
    // Kept lists on both sides make a join take the round's constant itself.
    if (choice.leaves > 2 && choice.method == Method::wagner && random.below(2) == 0) {
      for (const int half : {plan->lists.back().left, plan->lists.back().right}) {
        for (const int quarter : {plan->lists[half].left, plan->lists[half].right}) {
          if (plan->lists[quarter].keep == Keep::round) plan->lists[quarter].keep = Keep::kept;
        }
      }
    }
    randomize_layouts(*plan, problem.shape(), random);
    ASSERT_EQ(find_flaw(*plan, problem.shape(), 1).value_or(""), "");
    const auto targets = available_vector_targets();
    limit_vector_target(targets[seed % targets.size()]);
    ASSERT_NO_FATAL_FAILURE(compare_rounds(problem, *plan, random, solutions));
    ++compared;
  }
  limit_vector_target("auto");
  EXPECT_GT(compared, 200);
  EXPECT_GT(solutions, 10000U);
}

}  // namespace
}  // namespace wagner

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/units.hpp"
#include "collide/collision_plan.hpp"
#include "collide/cycle_collider.hpp"
#include "collide/hash_walk.hpp"
#include "crypto/fsb_matrix.hpp"
#include "rho/point_search.hpp"

namespace wagner {
namespace {

struct Found {
  MessagePair messages;
  uint64_t evaluations = 0;
};

Found search_with(const std::string& method, const TruncatedHash& hash, uint64_t seed) {
  if (const auto cycle_method = CollisionPlan{method}.cycle_method()) {
    CycleCollider collider(hash, *cycle_method, seed);
    for (;;) {
      if (const auto messages = collider.advance(1000)) return {*messages, collider.evaluations()};
    }
  }
  const World world;
  const HashWalk walk(hash);
  PointSearch search(world, walk, shape_search(walk, {.memory_bytes = GiB}));
  search.start_walkers(1, seed);
  for (uint64_t evaluations = 0;;) {
    const PointBatch batch = search.walk_round();
    const Resolution resolution = search.look_up(batch.points);
    evaluations += batch.steps + resolution.steps;
    if (resolution.answer) return {HashWalk::messages_of(*resolution.answer), evaluations};
  }
}

class MethodTest : public testing::TestWithParam<std::string> {};

// The mean of 400 trials has a standard deviation of 2.6%.
TEST_P(MethodTest, TakesTheEvaluationsOfTheory) {
  constexpr int trials = 400;
  const TruncatedHash hash({NamedHash::fsb(48), 18});
  const double per_root = GetParam() == "parallel" ? 1.2533 : GetParam() == "floyd" ? 4.346 : 3.863;
  double mean = 0;
  for (int seed = 0; seed < trials; ++seed) {
    mean += static_cast<double>(search_with(GetParam(), hash, seed).evaluations) / trials;
  }
  EXPECT_NEAR(mean / (per_root * 512), 1, 0.15);
}

TEST_P(MethodTest, CollidesOnEveryHashAndAtTheSmallestWidths) {
  Random random(1);
  int trial = 0;
  for (const std::string& name : NamedHash::names()) {
    const CollisionProblem problem{*NamedHash::find(name), 1 + trial++ % 17,
                                   std::vector<uint8_t>(random.below(300), 'x')};
    const TruncatedHash hash(problem);
    for (int seed = 0; seed < 4; ++seed) {
      const Verdict verdict =
          verify_collision(problem, search_with(GetParam(), hash, seed).messages);
      EXPECT_TRUE(verdict.valid) << problem.title() << ": " << verdict.text;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, MethodTest, testing::ValuesIn(CollisionPlan::methods()),
                         [](const auto& method) { return method.param; });

TEST(TruncatedHash, StepsToTheFirstBitsOfTheDigestAtEveryWidth) {
  Random random(2);
  for (const char* name : {"fsb48", "fsb160", "sha256", "blake2b", "blake2b-256", "md5"}) {
    const NamedHash named = *NamedHash::find(name);
    for (int bits = std::min(96, named.digest_bits()); bits > 0; bits -= 7) {
      const TruncatedHash hash({named, bits, std::vector<uint8_t>(random.below(200), 7)});
      std::vector<uint64_t> low(33), high(low.size());
      for (uint64_t& word : low) word = random.next();
      hash.step(low, high);
      const HashPoint point = HashPoint{high.back()} << 64 | low.back();
      hash.step(low, high);
      const HashPoint image = HashPoint{high.back()} << 64 | low.back();
      ASSERT_TRUE(image == hash.image(point)) << name << ' ' << bits;
      const std::vector<uint8_t> digest = named.digest(hash.message(point));
      for (int bit = 0; bit < 128; ++bit) {
        const int wanted = bit < bits ? digest[bit / 8] >> (7 - bit % 8) & 1 : 0;
        ASSERT_EQ(static_cast<int>(image >> (bit ^ 7) & 1), wanted) << name << ' ' << bits;
      }
    }
  }
}

TEST(HashWalk, ATrailThatStartsOnAnotherGivesNoAnswer) {
  const TruncatedHash hash({*NamedHash::find("md5"), 32});
  const HashWalk walk(hash);
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const auto next = static_cast<uint64_t>(hash.image(seed));
    EXPECT_FALSE(walk.resolve(walk.rules_near(64), seed, next).answer);
    EXPECT_FALSE(walk.resolve(walk.rules_near(64), next, seed).answer);
  }
}

TEST(HashWalk, LeavesTrailsThatAreCaughtInACycle) {
  // A point in 64 is distinguished and cycles have about 20, so most trails are caught.
  const TrailRules rules{6, 64};
  for (uint8_t prefix = 0; prefix < 10; ++prefix) {
    const TruncatedHash hash({*NamedHash::find("md5"), 10, {prefix}});
    const HashWalk walk(hash);
    const auto walker = walk.walker(rules, 1, Random(prefix));
    std::vector<DistinguishedPoint> ends;
    walker->advance(20 * rules.max_steps(), ends);
    ends.clear();
    walker->advance(80 * rules.max_steps(), ends);
    EXPECT_FALSE(ends.empty());
    for (uint64_t seed = 0; seed < 10; ++seed) {
      EXPECT_LE(walk.resolve(rules, seed, seed + 10).steps, 4 * rules.max_steps());
    }
  }
}

TEST(CycleCollider, GoesOnFromItsStateAtAnyMoment) {
  const TruncatedHash hash({*NamedHash::find("md5"), 16});
  for (const char* name : {"floyd", "brent"}) {
    const CycleMethod method = *CollisionPlan{name}.cycle_method();
    Json state = CycleCollider(hash, method, 5).state();
    std::optional<MessagePair> messages;
    while (!messages) {
      CycleCollider collider(hash, method, 5);
      collider.restore({Json::parse(state.dump()), {}});
      messages = collider.advance(1);
      state = collider.state();
    }
    const Found whole = search_with(name, hash, 5);
    EXPECT_EQ(messages, whole.messages);
    EXPECT_EQ(state["evaluations"], whole.evaluations);
  }
}

TEST(CollisionCost, StaysWithinTheMemoryOfTheSite) {
  const TruncatedHash hash({*NamedHash::find("sha256"), 80});
  for (uint64_t bytes = MiB; bytes <= 64 * GiB; bytes *= 16) {
    const Site site{.nodes = 3, .ranks = 2, .cores = 8, .memory_bytes = bytes};
    const CollisionCost cost = price_collision(hash, {}, site, 0);
    EXPECT_EQ(cost.cores, 24U);
    EXPECT_LT(cost.table_bytes, cost.memory_bytes);
    EXPECT_LE(cost.memory_bytes, bytes);
    EXPECT_NEAR(cost.figures()["log2_operations"].get<double>(), 40.4, 0.3);
    EXPECT_EQ(price_collision(hash, {"floyd"}, site, 0).cores, 1U);
  }
}

TEST(GenericCost, IsTheBirthdayBoundSharedByAllCores) {
  for (const int variant : fsb_variants) {
    const CollisionCost cost = price_generic_fsb_collision(variant, {.nodes = 8, .cores = 4});
    EXPECT_NEAR(std::log2(cost.evaluations), variant / 2.0 + 0.326, 0.001);
    EXPECT_NEAR(cost.seconds() * cost.core_evaluations_per_second * 32 / cost.evaluations, 1, 1e-9);
  }
}

}  // namespace
}  // namespace wagner

// The arithmetic of the 2009 attack at its full size, without its data.
#include <gtest/gtest.h>

#include <set>

#include "base/toml.hpp"
#include "base/units.hpp"
#include "engine/engine.hpp"
#include "engine/exchange.hpp"
#include "engine/leaf_source.hpp"
#include "engine/positions.hpp"
#include "engine/stored_list.hpp"
#include "plan/planner.hpp"
#include "problems/kinds.hpp"

namespace wagner {
namespace {

class FullSize : public testing::Test {
 protected:
  const Table config = read_toml(WAGNER_SOURCE_DIR "/config/fsb48-2009.toml");
  const Site site = read_site(WAGNER_SOURCE_DIR "/jobs/sites/cluster-2009.toml");
  const std::unique_ptr<Problem> problem = read_problem(config.table("problem")).problem;
  const PricedPlan priced =
      choose_plan(problem->shape(), site, Pins::read(config.table("plan")), 1);
  const Plan& plan = priced.plan;
  const Sizing& sizing = priced.cost.footprint.sizing;
  const Geometry geometry = geometry_of(plan, problem->shape());
};

TEST_F(FullSize, FitsTheEngineAndTheSite) {
  EXPECT_EQ(engine_limit(plan, problem->shape()), std::nullopt);
  EXPECT_TRUE(fits(priced.cost.footprint, site));
  EXPECT_GT(sizing.capacity_bytes, 672 * GiB);
  EXPECT_LE(sizing.capacity_bytes, 680 * GiB);
  EXPECT_GE(sizing.message_bytes, sizing.chunk_bytes + sizeof(PacketHeader));
  EXPECT_LT(sizing.message_bytes, uint64_t{INT32_MAX});
}

TEST_F(FullSize, EveryPartHasOneOwnerAndOneFile) {
  std::set<fs::FileId> files;
  std::vector<uint64_t> owned(8);
  for (int list = 0; list < plan.root(); ++list) {
    const PartMap map{plan.lists[list].layout.part_bits, 0, 8};
    ASSERT_EQ(map.local_parts(), 512U);
    for (uint64_t part = 0; part < map.parts(); ++part) {
      ASSERT_EQ(map.ordinal_of(map.ordinal_of(part)), part);
      ++owned[map.owner(map.ordinal_of(part))];
      ASSERT_TRUE(files.insert(first_file_of(list, false) + map.ordinal_of(part)).second);
    }
  }
  EXPECT_EQ(owned, std::vector<uint64_t>(8, 30 * 512));
}

// The last task of the last leaf is really run, and its positions are near 2^40.
TEST_F(FullSize, TheLastEntriesOfALeafAreRight) {
  const int leaf = 15;
  const uint64_t outer = plan.lists[leaf].slots[0].size();
  const uint64_t tasks = leaf_tasks(plan.lists[leaf]);
  for (uint64_t task = 1; task < tasks; task += 997)
    ASSERT_EQ(share_of(outer, tasks, task - 1).second, share_of(outer, tasks, task).first);
  ASSERT_EQ(share_of(outer, tasks, tasks - 1).second, outer);

  const Constants constants = ConstantSpace(plan, problem->shape()).of_round(*problem, 1, 16);
  const Task task{plan, constants};
  BlockTables tables(*problem, 0);
  MemoryBudget budget(GiB);
  const Context context{task, plan, problem->shape(), geometry, tables, budget};
  const LeafSource source(context, leaf);
  LeafSource::Scratch scratch(source);
  const PositionFields fields(plan, leaf, geometry[leaf].value_bits);
  double made = 0;
  uint64_t highest = 0;
  source.run_task(tasks - 1, scratch, [&](Columns entries, const uint64_t* keys, size_t count) {
    for (size_t at = 0; at < count; ++at, ++made) {
      std::vector<Pick> picks;
      fields.append_picks(entries.rows(), at, picks);
      Wide sum = constants.lists[leaf].added;
      for (const Pick& pick : picks) sum.words[0] ^= tables.window(pick.block, 0)[pick.index];
      EXPECT_EQ(sum.words[0] & low_mask(3 + 12), (keys[at] & low_mask(12)) << 3);
      highest = std::max(highest, entries[0][at]);
    }
    return true;
  });
  EXPECT_NEAR(made * static_cast<double>(tasks) / 0x1p37, 1, 0.1);
  EXPECT_EQ(std::bit_width(highest), 40U);
}

}  // namespace
}  // namespace wagner

// On one rank. tests/comm has the shares of several.
#include "run/resources.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/sysinfo.h>

#include <thread>

#include "base/units.hpp"
#include "support/checks.hpp"

namespace wagner {
namespace {

// The tests may themselves run in a Slurm job.
class ResourcesAlone : public testing::Test {
 protected:
  test::Switch node_memory_{"SLURM_MEM_PER_NODE", ""};
  test::Switch core_memory_{"SLURM_MEM_PER_CPU", ""};
  test::Switch task_cores_{"SLURM_CPUS_PER_TASK", ""};
  World world_;
};

TEST_F(ResourcesAlone, DefaultToAllCoresAndAQuarterOfMemory) {
  struct sysinfo machine = {};
  sysinfo(&machine);
  const Resources resources = find_resources(world_, {});
  EXPECT_EQ(resources.threads, usable_cores());
  EXPECT_EQ(resources.memory_bytes, std::min<uint64_t>(machine.totalram * machine.mem_unit / 4,
                                                       usable_memory_bytes() / 10 * 9));
  EXPECT_EQ(resources.machines, 1);
  EXPECT_TRUE(resources.warnings.empty());
}

TEST_F(ResourcesAlone, FollowASlurmAllocation) {
  const test::Switch cores("SLURM_CPUS_PER_TASK", "1");
  const test::Switch node_cores("SLURM_CPUS_ON_NODE", "4");
  const test::Switch for_each_core("SLURM_MEM_PER_CPU", "50");
  EXPECT_EQ(find_resources(world_, {}).threads, 1);
  EXPECT_EQ(find_resources(world_, {}).memory_bytes, 180 * MiB);
  const test::Switch for_the_node("SLURM_MEM_PER_NODE", "100");
  EXPECT_EQ(find_resources(world_, {}).memory_bytes, 90 * MiB);
}

TEST_F(ResourcesAlone, OptionsWinWithinWhatThereIs) {
  const Resources asked = find_resources(world_, {.threads = 5, .memory_bytes = 64 * MiB});
  EXPECT_EQ(asked.threads, 5);
  EXPECT_EQ(asked.memory_bytes, 64 * MiB);
  const Resources greedy = find_resources(world_, {.memory_bytes = GiB * GiB});
  EXPECT_LT(greedy.memory_bytes, usable_memory_bytes());
  EXPECT_SAYS(greedy.warnings.at(0), "--memory 1 EiB is more than there is");
}

TEST_F(ResourcesAlone, ThreadsBoundToOneCoreAreWarnedOf) {
  const std::jthread bound([&] {
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(find_resources(world_, {}).threads, 1);
    const Resources crowded = find_resources(world_, {.threads = 4});
    ASSERT_EQ(crowded.warnings.size(), 1);
    EXPECT_SAYS(crowded.warnings[0], "--bind-to none");
  });
}

}  // namespace
}  // namespace wagner

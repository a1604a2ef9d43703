#include "slurm/allocation.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/units.hpp"

namespace wagner::slurm {
namespace {

const Site four_nodes{.nodes = 4, .ranks = 2, .cores = 32, .memory_bytes = 90 * GiB};
// 1 TB takes 2,000 s to copy at the default speed.
const Cost long_run{.expected_seconds = 1e6,
                    .p95_seconds = 3e6,
                    .checkpoint_seconds = 100,
                    .rebuild_seconds = 20'000,
                    .storage_bytes = 1e12,
                    .memory_bytes = 89.0 * GiB};

Allocation allocate(const Cost& cost, const Settings& settings,
                    std::optional<double> core_hours = {}) {
  return allocate_run(four_nodes, settings, [&](const Site&) { return cost; }, core_hours);
}

TEST(Allocation, ALongRunTakesTheWholeSiteAndWallLimit) {
  const Allocation allocation = allocate(long_run, {});
  EXPECT_EQ(allocation.nodes, 4);
  EXPECT_EQ(allocation.tasks_per_node, 2);
  EXPECT_EQ(allocation.cpus_per_task, 16);
  EXPECT_EQ(allocation.memory_mebibytes, 100 * 1024);
  EXPECT_EQ(allocation.minutes, 12 * 60);
  EXPECT_EQ(allocation.keep_lists, KeepLists::in_place);
}

TEST(Allocation, ASmallRunAsksForLittle) {
  const Allocation allocation =
      allocate({.expected_seconds = 5, .p95_seconds = 15, .memory_bytes = 100.0 * MiB}, {});
  EXPECT_EQ(allocation.minutes, 10);
  EXPECT_LT(allocation.memory_mebibytes, 512);
}

TEST(Allocation, MemoryIsKeptIfLessWouldSlowThePlan) {
  const auto price = [](const Site& site) {
    if (site.memory_bytes < 90 * GiB) return Cost{.expected_seconds = 20, .memory_bytes = MiB};
    return Cost{.expected_seconds = 10, .memory_bytes = GiB};
  };
  EXPECT_EQ(allocate_run(four_nodes, {}, price, {}).memory_mebibytes, 100 * 1024);
}

TEST(Allocation, WipedScratchIsCopiedOrRebuiltWhicheverIsCheaper) {
  const Allocation copied = allocate(long_run, {.scratch = "/scratch"});
  EXPECT_EQ(copied.keep_lists, KeepLists::copy);
  EXPECT_GT(copied.margin_seconds - copied.stop_seconds, 2000);

  Cost quick_to_build = long_run;
  quick_to_build.rebuild_seconds = 3000;
  EXPECT_EQ(allocate(quick_to_build, {.scratch = "/scratch"}).keep_lists, KeepLists::rebuild);
  EXPECT_EQ(allocate(long_run, {.scratch = "/dev/nvme0n1p3"}).keep_lists, KeepLists::rebuild);
}

TEST(Allocation, ARunThatCannotProgressIsRefused) {
  EXPECT_NO_THROW(allocate(long_run, {.wall_limit_seconds = 3600}));
  EXPECT_THROW(allocate(long_run, {.wall_limit_seconds = 3600, .scratch = "/scratch"}), Error);
  EXPECT_THROW(allocate(long_run, {}, 1), Error);
  EXPECT_THROW(allocate({.expected_seconds = INFINITY, .p95_seconds = INFINITY}, {}), Error);
}

TEST(Allocation, WhatIsAcceptedKeepsTheLimitsAndLeavesTimeForWork) {
  Random random(5);
  const auto up_to = [&](double most) { return std::pow(most, random.below(1000) / 1000.0); };
  int accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Cost cost{up_to(1e7), up_to(1e7), up_to(1e4), up_to(1e5), up_to(1e13), up_to(9e10)};
    const Settings settings{.wall_limit_seconds = 60 * up_to(5000), .scratch = "/scratch"};
    const double core_hours = up_to(1e5);
    Allocation allocation;
    try {
      allocation = allocate(cost, settings, core_hours);
    } catch (const Error&) {
      continue;
    }
    ++accepted;
    const double seconds = 60.0 * allocation.minutes;
    ASSERT_LE(seconds, settings.wall_limit_seconds);
    ASSERT_LE((seconds - 60) * allocation.cores(), core_hours * 3600);
    ASSERT_GE(seconds - allocation.margin_seconds, cost.checkpoint_seconds);
    ASSERT_LT(allocation.stop_seconds, allocation.margin_seconds);
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace wagner::slurm

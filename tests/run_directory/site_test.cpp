#include "run/site.hpp"

#include <gtest/gtest.h>

#include "base/units.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

namespace wagner {
namespace {

Site site_with(const std::string& lines) {
  const test::Scratch scratch;
  return read_site(scratch.write("lab.toml", "[site]\ncores = 8\nmemory = '16GiB'\n" + lines));
}

TEST(Site, NeedsOnlyCoresAndMemory) {
  const Site site = site_with("");
  EXPECT_EQ(site.name, "lab");
  EXPECT_EQ(site.all_cores(), 8);
  EXPECT_EQ(site.all_ranks(), 1);
  EXPECT_EQ(site.memory_bytes, 16 * GiB);
  EXPECT_EQ(site.disk_bytes, 0);
}

TEST(Site, ReadsEveryKey) {
  const Site site = site_with(
      "name = 'cluster'\nnodes = 3\nranks = 2\ndisk = '700 GB'\ndisk_speed = '40 MB/s'\n"
      "network_speed = '1 GiB/S'\n[rates]\nsort_ns = 7\n[slurm]\npartition = 'long'\n");
  EXPECT_EQ(site.name, "cluster");
  EXPECT_EQ(site.all_cores(), 24);
  EXPECT_EQ(site.all_ranks(), 6);
  EXPECT_EQ(site.disk_bytes, 700e9);
  EXPECT_EQ(site.disk_bytes_per_second, 40e6);
  EXPECT_EQ(site.network_bytes_per_second, GiB);
  EXPECT_EQ(site.rates.sort_ns, 7);
  EXPECT_EQ(site.rates.merge_ns, CoreRates().merge_ns);
  EXPECT_EQ(site.slurm.text("partition"), "long");
}

TEST(Site, RefusesMistakesByLine) {
  const auto error_with = [](const char* line) { return test::error_of([&] { site_with(line); }); };
  EXPECT_SAYS(error_with("node = 3"),
              "lab.toml:4: site.node is not a known key; did you mean 'nodes'");
  EXPECT_SAYS(error_with("ranks = 9"), "lab.toml:4: site.ranks must be a whole number from 1 to 8");
  EXPECT_SAYS(error_with("disk_speed = '0 MB/s'"), "site.disk_speed must be bytes a second");
  EXPECT_SAYS(error_with("network_speed = '10 Gbit/s'"), "must be bytes a second");
  EXPECT_SAYS(error_with("[rates]\nsort_ns = 0"), "lab.toml:5: rates.sort_ns must be a number");
  EXPECT_SAYS(error_with("[slrum]"), "did you mean 'slurm'");
}

}  // namespace
}  // namespace wagner

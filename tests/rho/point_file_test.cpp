#include "rho/point_file.hpp"

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/units.hpp"
#include "support/scratch.hpp"
#include "toy_walk.hpp"

namespace wagner {
namespace {

class PointFileTest : public testing::Test {
 protected:
  void SetUp() override {
    for (uint64_t i = 1; i <= 100; ++i) written.points.push_back({i, mix(i)});
    append(written);
  }

  void append(const PointBatch& batch) const {
    PointWriter writer(path, walk, walk.rules_near(64));
    writer.append(batch);
    writer.sync();
  }

  PointBatch read_all() const {
    PointBatch all;
    for (PointReader reader(path); const auto batch = reader.read();) {
      append_batch(all, encode_batch(*batch));
    }
    return all;
  }

  test::Scratch scratch;
  std::filesystem::path path = scratch.path() / "a.points";
  test::ToyWalk walk{32, 1};
  PointBatch written{.steps = 6400};
};

TEST_F(PointFileTest, ReturnsWhatWasWrittenToItsOwnWalkOnly) {
  EXPECT_EQ(read_all().points, written.points);
  EXPECT_EQ(read_all().steps, written.steps);
  EXPECT_EQ(PointReader(path).rules_for(walk)->criterion, 6);
  EXPECT_FALSE(PointReader(path).rules_for(test::ToyWalk(32, 2)));
}

TEST_F(PointFileTest, GoesOnAfterATornRecord) {
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 100);
  append({7, {{500, 501}}});
  written.points.resize(90);
  written.points.push_back({500, 501});
  EXPECT_EQ(read_all().points, written.points);
}

TEST_F(PointFileTest, AFlippedBitCostsOneRecordAndInventsNothing) {
  const std::string intact = read_file(path, MiB);
  for (size_t place = 0; place < intact.size(); place += 5) {
    std::string damaged = intact;
    damaged[place] = static_cast<char>(damaged[place] ^ 1 << place % 8);
    scratch.write("a.points", damaged);
    const PointBatch batch = read_all();
    ASSERT_EQ(PointReader(path).has_header(), place >= 512);
    ASSERT_EQ(batch.points.size(), place < 512 ? 0U : place < 2048 ? 70U : 90U);
    for (const StoredPoint& point : batch.points) ASSERT_EQ(point.hash, mix(point.seed));
  }
}

}  // namespace
}  // namespace wagner

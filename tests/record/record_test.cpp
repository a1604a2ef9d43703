#include "run/record.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/random.hpp"
#include "base/units.hpp"
#include "run/run.hpp"
#include "support/scratch.hpp"

namespace wagner {
namespace {

Record record_in(const std::filesystem::path& directory) {
  return decode_record(read_file(directory / "run.h5", GiB)).value();
}

void run_rounds(const std::filesystem::path& directory, uint64_t first, uint64_t end) {
  const World world;
  Run run(world, {.directory = directory, .seed = 7, .quiet = true}, "attack");
  run.begin({{"problem", {{"kind", "xor"}}}});
  run.record_prediction({{"expected_runs", 3}});
  for (uint64_t round = first; round < end; ++round) {
    run.record_step(
        {.list = "T", .round = round, .start_seconds = run.seconds(), .entries_out = 5});
    run.record_round(round, 0.5, 0);
  }
  run.end(Outcome::exhausted);
}

TEST(Record, FoldingKeepsEveryTotalInFewRows) {
  Record record;
  StepFolder folder(record, 0);
  Random random(1);
  std::array<uint64_t, 3> sent{};
  constexpr uint64_t rounds = 200'000;
  for (uint64_t round = 0; round < rounds; ++round) {
    std::array<StepRow, 3> rows;
    for (size_t rank = 0; rank < rows.size(); ++rank) {
      rows[rank] = StepRow::of({.round = round, .bytes_sent = random.below(1000)});
      sent[rank] += rows[rank].bytes_sent;
    }
    folder.add("T", rows);
    folder.add("root", rows);
    add_round(record, {.round = round});
  }
  EXPECT_LT(record.steps.size(), 6000);
  EXPECT_LT(record.rounds.size(), 2000);
  EXPECT_EQ(record.rounds.back().round, rounds - 1);
  EXPECT_EQ(record.rounds[100].round, 100);

  uint64_t repeats = 0;
  for (const StepRow& row : record.steps) {
    if (record.list_names[row.list] != "root") continue;
    sent[row.rank] -= row.bytes_sent;
    repeats += row.repeats;
  }
  EXPECT_EQ(sent, (std::array<uint64_t, 3>{}));
  EXPECT_EQ(repeats, 3 * rounds);
}

TEST(Record, ARepeatedRoundReplacesTheLaterOnes) {
  Record record;
  for (const uint64_t round : {0, 1, 2, 3, 2}) add_round(record, {.round = round});
  ASSERT_EQ(record.rounds.size(), 3);
  EXPECT_EQ(record.rounds.back().round, 2);
}

TEST(Record, EveryDamagedByteIsNoticed) {
  const std::string file = encode_record({.command = "attack"});
  ASSERT_EQ(decode_record(file).value().command, "attack");
  for (size_t at = 0; at < file.size(); ++at) {
    std::string damaged = file;
    damaged[at] ^= 1;
    ASSERT_FALSE(decode_record(damaged)) << at;
    ASSERT_FALSE(decode_record(file.substr(0, at))) << at;
  }
}

TEST(Record, AResumedRunContinuesIt) {
  const test::Scratch scratch;
  run_rounds(scratch.path(), 0, 3);
  run_rounds(scratch.path(), 3, 5);
  const Record record = record_in(scratch.path());
  EXPECT_EQ(record.state, "exhausted");
  EXPECT_EQ(record.seed, 7);
  EXPECT_EQ(Json::parse(record.starts).size(), 2);
  EXPECT_EQ(Json::parse(record.prediction).at("expected_runs"), 3);
  EXPECT_EQ(record.rounds.size(), 5);
  ASSERT_EQ(record.steps.size(), 5);
  EXPECT_EQ(record.steps[3].start, 1);
  EXPECT_GT(record.steps[3].start_seconds, record.steps[2].end_seconds);
}

TEST(Record, ADamagedOneIsSetAside) {
  const test::Scratch scratch;
  run_rounds(scratch.path(), 0, 3);
  replace_file(scratch.path() / "run.h5", "torn");
  run_rounds(scratch.path(), 3, 4);
  EXPECT_EQ(record_in(scratch.path()).steps.size(), 1);
  EXPECT_EQ(read_file(scratch.path() / "run.h5.old", KiB), "torn");
}

}  // namespace
}  // namespace wagner

#include "run/checkpoint.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <xxhash.h>

#include <csignal>

#include "base/files.hpp"
#include "base/units.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

namespace wagner {
namespace {

class Checkpoint : public testing::Test {
 protected:
  Checkpoint() {
    write_checkpoint(path_, older_);
    write_checkpoint(path_, newer_, Durability::process_crash);
    sealed_ = read_file(path_, MiB);
  }

  std::optional<std::string> read() {
    warnings_.clear();
    return read_checkpoint(path_, warnings_);
  }

  const std::string older_ = R"({"round": 1})";
  const std::string newer_ = "{\"round\":\n2}";
  test::Scratch scratch_;
  std::filesystem::path path_ = scratch_.path() / "checkpoint";
  std::string sealed_;
  std::vector<std::string> warnings_;
};

std::string seal_by_hand(uint64_t version, const std::string& document) {
  return fmt::format("wagner-checkpoint {} {:016x}\n{}", version,
                     XXH3_64bits_withSeed(document.data(), document.size(), version), document);
}

TEST_F(Checkpoint, TheNewestIsReadAndItsFormatStays) {
  EXPECT_EQ(read(), newer_);
  EXPECT_EQ(sealed_, seal_by_hand(1, newer_));
  EXPECT_FALSE(read_checkpoint(scratch_.path() / "absent", warnings_));
  EXPECT_TRUE(warnings_.empty());
}

TEST_F(Checkpoint, ALaterVersionIsRefused) {
  scratch_.write("checkpoint", seal_by_hand(2, newer_));
  EXPECT_SAYS(test::error_of([&] { read(); }), "2: the checkpoint has version 2");
}

TEST_F(Checkpoint, OneTornAtAnyByteGivesWayToTheSpare) {
  for (size_t length = 0; length < sealed_.size(); ++length) {
    for (const size_t zeros : {size_t{0}, sealed_.size() - length}) {
      scratch_.write("checkpoint", sealed_.substr(0, length) + std::string(zeros, '\0'));
      ASSERT_EQ(read(), older_) << length;
      EXPECT_SAYS(warnings_.at(0), path_.string() + " is damaged");
    }
  }
}

TEST_F(Checkpoint, EveryFlippedBitIsCaught) {
  for (size_t bit = 0; bit < 8 * sealed_.size(); ++bit) {
    std::string flipped = sealed_;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    EXPECT_FALSE(unseal_checkpoint(flipped)) << bit;
  }
}

TEST_F(Checkpoint, FuzzedFilesAreNeverMisread) {
  test::fuzz(20000, [&](Random& random) {
    const std::string changed = test::mutate(sealed_, random);
    EXPECT_EQ(unseal_checkpoint(changed).has_value(), changed == sealed_);
  });
}

TEST_F(Checkpoint, TwoDamagedFilesAreBothNamed) {
  scratch_.write("checkpoint", "");
  scratch_.write("checkpoint.spare", "noise\n");
  EXPECT_FALSE(read());
  EXPECT_EQ(warnings_.size(), 2);
}

TEST_F(Checkpoint, TheSpareIsTheLastThatWasSynced) {
  write_checkpoint(path_, newer_);
  write_checkpoint(path_, "{}", Durability::process_crash);
  scratch_.write("checkpoint", "torn");
  EXPECT_EQ(read(), newer_);
}

TEST_F(Checkpoint, AFailedWriteKeepsTheLastOne) {
  std::filesystem::create_directory(scratch_.path() / "checkpoint.new");
  EXPECT_SAYS(test::error_of([&] { write_checkpoint(path_, "{}"); }), "3: cannot write");
  EXPECT_EQ(read(), newer_);
}

TEST_F(Checkpoint, OneCanBeReadWhileAWriterRunsAndAfterItIsKilled) {
  Random random(1);
  uint64_t latest = 0;
  write_checkpoint(path_, "0");
  for (int life = 0; life < 20; ++life) {
    const pid_t parent = getpid();
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      while (getppid() == parent) write_checkpoint(path_, std::to_string(++latest));
      std::_Exit(0);
    }
    for (uint64_t left = random.below(1000); left > 0; --left) {
      EXPECT_EQ(test::error_of([&] { EXPECT_TRUE(read()); }), "no error");
    }
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    const uint64_t found = std::stoull(read().value());
    EXPECT_GE(found, latest);
    EXPECT_TRUE(warnings_.empty());
    latest = found;
  }
}

}  // namespace
}  // namespace wagner

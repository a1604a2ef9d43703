#include <gtest/gtest.h>

#include "all_ranks.hpp"
#include "base/units.hpp"
#include "run/resources.hpp"
#include "support/checks.hpp"

namespace wagner {
namespace {

class Collectives : public testing::Test {
 protected:
  const World& world_ = all_ranks();
  const int rank_ = world_.rank();
  const int ranks_ = world_.ranks();
};

// Any rank can work out what another sends. Some are empty, and some pass MPI's eager limit.
std::string letter_from(int source, int target, int trial) {
  Random random(trial, source * 100 + target);
  std::string bytes(random.below(3) == 0 ? 0 : random.below(uint64_t{1} << random.below(19)), '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  return bytes;
}

TEST_F(Collectives, ReduceWholeUnsignedWords) {
  for (int trial = 0; trial < 30; ++trial) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    uint64_t total = 0;
    for (int rank = 0; rank < ranks_; ++rank) {
      const uint64_t word = Random(trial, rank).next();
      least = std::min(least, word);
      most = std::max(most, word);
      total += word;
    }
    std::array<uint64_t, 2> words = {Random(trial, rank_).next(), 1};
    EXPECT_EQ(world_.min(words[0]), least);
    EXPECT_EQ(world_.max(words[0]), most);
    world_.sum(words);
    EXPECT_EQ(words[0], total);
    EXPECT_EQ(words[1], ranks_);
  }
  world_.sum({});
  EXPECT_TRUE(world_.any(rank_ == ranks_ - 1));
  EXPECT_FALSE(world_.any(false));
}

TEST_F(Collectives, CarryBytesOfAnyLength) {
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::string> outgoing;
    std::vector<std::string> incoming;
    std::vector<std::string> to_leader;
    for (int other = 0; other < ranks_; ++other) {
      outgoing.push_back(letter_from(rank_, other, trial));
      incoming.push_back(letter_from(other, rank_, trial));
      to_leader.push_back(letter_from(other, 0, trial));
    }
    EXPECT_TRUE(world_.all_to_all(outgoing) == incoming) << trial;
    EXPECT_TRUE(world_.all_gather(outgoing[0]) == to_leader) << trial;
    EXPECT_TRUE(world_.broadcast(outgoing[0]) == to_leader[0]) << trial;
  }
  const std::vector<std::string> nothing(ranks_);
  EXPECT_EQ(world_.all_to_all(nothing), nothing);
}

TEST_F(Collectives, AllRanksGetTheErrorOfTheLowest) {
  const int first = ranks_ / 2;
  const auto error_when = [&](const std::function<void()>& failure) {
    return test::error_of([&] { world_.together(rank_ >= first ? failure : [] {}); });
  };
  EXPECT_EQ(error_when([&] { refuse("bad on {}", rank_); }), fmt::format("2: bad on {}", first));
  const std::string who = ranks_ > 1 ? fmt::format("rank {} on {}: ", first, world_.host()) : "";
  EXPECT_EQ(error_when([] { fault("disk"); }), "3: " + who + "disk");
  EXPECT_SAYS(error_when([] { throw std::bad_alloc(); }), "3: " + who + "out of memory");
  EXPECT_EQ(error_when([] {}), "no error");
}

TEST_F(Collectives, TheLeadersResultOrErrorReachesAll) {
  EXPECT_EQ(world_.on_leader([&] { return std::to_string(rank_); }), "0");
  EXPECT_EQ(test::error_of([&] { world_.on_leader([]() -> std::string { refuse("no"); }); }),
            "2: no");
}

TEST_F(Collectives, RanksOfOneMachineShareIt) {
  EXPECT_EQ(world_.local_rank(), rank_);
  EXPECT_EQ(world_.local_ranks(), ranks_);
  const Resources share = find_resources(world_, {.memory_bytes = 60 * MiB});
  EXPECT_EQ(share.memory_bytes, 60 * MiB / ranks_);
  EXPECT_EQ(share.machines, 1);
  EXPECT_GE(share.threads, 1);
  EXPECT_LE(share.threads, std::max<int>(1, sysconf(_SC_NPROCESSORS_ONLN) / ranks_));
  EXPECT_EQ(find_resources(world_, {.threads = 7 - rank_}).threads, 8 - ranks_);
}

}  // namespace
}  // namespace wagner

int main(int argc, char** argv) {
  const wagner::World& world = wagner::all_ranks();
  testing::InitGoogleTest(&argc, argv);
  world.exit(RUN_ALL_TESTS() == 0 ? wagner::ExitStatus::done : wagner::ExitStatus::negative, {});
}

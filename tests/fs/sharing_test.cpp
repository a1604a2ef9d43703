// Who may open a store, and how devices are divided and joined.
#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "fixture.hpp"

namespace wagner::fs {
namespace {

class Sharing : public testing::Test {
 protected:
  StoreOptions options_for(const std::string& owner, int slot = 0, int slots = 1) const {
    StoreOptions options = small_options({path_});
    options.owner = owner;
    options.slot = slot;
    options.slots = slots;
    return options;
  }

  test::Scratch scratch_;
  std::filesystem::path path_ = scratch_.path() / "store";
  Random random_{3};
};

TEST_F(Sharing, AnOpenStoreKeepsEveryoneElseOut) {
  make_formatted(path_);
  Store store(options_for("run-1"));
  append_text(store, 1, "mine");
  store.commit("");
  const auto attempt = [](auto work) {  // side by side, since each waits a while for the lock
    return std::async(std::launch::async, [work] { return failure_of(work); });
  };
  std::array attempts = {attempt([&] { const Store twin(options_for("run-1")); }),
                         attempt([&] { const Store other(options_for("run-2")); }),
                         attempt([&] { const Store benchmark(options_for("")); }),
                         attempt([&] { format(path_, {.force = true}); }),
                         attempt([&] { inspect(path_, Depth::extents); })};
  for (auto& failure : attempts) {
    EXPECT_SAYS(failure.get(), "refused: " + path_.string() + " is in use by another");
  }
  EXPECT_TRUE(inspect(path_, Depth::metadata).is_open);
  EXPECT_EQ(read_text(store, 1), "mine");
}

TEST_F(Sharing, AnUnfinishedRunKeepsItsStoreUntilItDiscardsIt) {
  make_formatted(path_, 8 * MiB);
  Store(options_for("run-1")).commit("first");
  const std::string before = load_image(path_);
  EXPECT_SAYS(failure_to_open(options_for("run-2")), "holds the unfinished run run-1");
  EXPECT_SAYS(failure_to_open(options_for("run-1", 0, 2)), "resume with 1");
  EXPECT_SAYS(failure_of([&] { format(path_, {}); }), "the unfinished run run-1");
  EXPECT_TRUE(load_image(path_) == before);
  Store(options_for("run-1")).discard();
  EXPECT_TRUE(Store(options_for("run-2")).generations().empty());
}

TEST_F(Sharing, AClaimWithoutAnOwnerLapses) {
  make_formatted(path_);
  Store(options_for("")).commit("benchmark");
  EXPECT_EQ(Store(options_for("run-1")).record(), "");
}

TEST_F(Sharing, SlotsFillTheirSharesSideBySideAndTheLastFreesTheDevice) {
  constexpr int slots = 3;
  for (const bool is_formatted : {false, true}) {
    if (is_formatted) make_formatted(path_, 10 * MiB);
    std::array<std::string, slots> texts;
    std::vector<std::jthread> ranks;
    ranks.reserve(slots);
    for (int slot = 0; slot < slots; ++slot) {
      ranks.emplace_back([&, slot] {
        Store store(options_for("run-1", slot, slots));
        Random random(slot);
        texts[slot] = random_text(random, store.usage().capacity_bytes);
        append_text(store, 1, texts[slot]);
        store.commit("");
      });
    }
    ranks.clear();
    EXPECT_EQ(texts[0].size(), round_down(formatted_capacity_bytes(path_, slots), 16 * KiB));
    EXPECT_EQ(inspect(path_, Depth::extents).checked_bytes, slots * texts[0].size());
    for (int slot = 0; slot < slots; ++slot) {
      EXPECT_EQ(inspect(path_, Depth::metadata).owner, "run-1");
      Store store(options_for("run-1", slot, slots));
      EXPECT_TRUE(read_text(store, 1) == texts[slot]);
      store.discard();
    }
    EXPECT_EQ(std::filesystem::is_empty(scratch_.path()), !is_formatted);
  }
  EXPECT_EQ(inspect(path_, Depth::metadata).owner, "");
}

TEST_F(Sharing, StripesAreUsedEvenlyAndThenToTheEndOfTheLargest) {
  const auto small = make_formatted(scratch_.path() / "small");
  const auto large = make_formatted(scratch_.path() / "large", 6 * MiB);
  Store store(small_options({small, large}));
  std::string text = random_text(random_, MiB);
  append_text(store, 1, text);
  store.commit("");
  for (const auto& path : {small, large}) {
    EXPECT_EQ(inspect(path, Depth::metadata).slots.at(0).used_bytes, MiB / 2);
  }
  const std::string rest = random_text(random_, store.usage().capacity_bytes - MiB);
  EXPECT_GT(rest.size(), 4 * MiB);
  append_text(store, 1, rest);
  EXPECT_TRUE(read_text(store, 1) == text + rest);
}

TEST_F(Sharing, StripesMustComeBackCompleteAndInOrder) {
  const auto other = scratch_.path() / "other";
  const auto extra = scratch_.path() / "extra";
  Store(small_options({path_, other})).commit("kept");
  for (const auto& paths : {std::vector{other, path_}, {path_}, {path_, other, extra}}) {
    EXPECT_SAYS(failure_to_open(small_options(paths)), "was one of 2 store path(s)");
  }
  EXPECT_FALSE(std::filesystem::exists(extra));
  EXPECT_SAYS(failure_to_open(small_options({path_, path_})), "are the same store");
  EXPECT_EQ(Store(small_options({path_, other})).record(), "kept");
}

TEST_F(Sharing, AStripeThatMissedACommitCatchesUp) {
  const auto other = scratch_.path() / "other";
  const StoreOptions options = small_options({path_, other});
  Store(options).commit("first");
  const std::string behind = load_image(other);
  Store(options).commit("second");
  patch(other, 0, behind);
  EXPECT_EQ(Store(options).record(), "second");
  EXPECT_EQ(inspect(other, Depth::metadata).slots.at(0).generation, 2);
}

TEST_F(Sharing, WhatIsNotAStoreIsLeftAlone) {
  for (const std::string& content :
       {std::string(), std::string("a thesis"), std::string(MiB, 'x')}) {
    scratch_.write("store", content);
    EXPECT_SAYS(failure_to_open(options_for("run-1")), "is not a store");
    EXPECT_TRUE(load_image(path_) == content);
  }
  EXPECT_SAYS(failure_to_open(small_options({scratch_.path()})), "is a directory");
}

TEST_F(Sharing, AFileSystemThatSparedBothSuperblocksIsLeftAlone) {
  make_formatted(path_);
  patch(path_, 64 * KiB + 64, "_BHRfS_M");
  const std::string before = load_image(path_);
  EXPECT_SAYS(failure_to_open(options_for("run-1")), "it holds btrfs");
  EXPECT_TRUE(load_image(path_) == before);
}

TEST_F(Sharing, DiscardingSparesAFileThatHasTakenTheStoresName) {
  Store store(options_for("run-1"));
  std::filesystem::remove(path_);
  scratch_.write("store", "a thesis");
  store.discard();
  EXPECT_EQ(load_image(path_), "a thesis");
}

}  // namespace
}  // namespace wagner::fs

// Capacity, and the limits of the interface.
#include <gtest/gtest.h>

#include "fixture.hpp"

namespace wagner::fs {
namespace {

class Space : public testing::Test {
 protected:
  test::Scratch scratch_;
  std::filesystem::path path_ = scratch_.path() / "store";
  StoreOptions options_ = small_options({path_});
};

TEST_F(Space, AFullStoreStaysFailedAndResumesWithMoreRoom) {
  const std::string text(MiB, 'a');
  {
    Store store(options_);
    EXPECT_EQ(std::filesystem::file_size(path_), MiB + overhead_bytes(MiB, options_.extent_bytes));
    append_text(store, 1, text);
    store.commit("");
    const std::string failure = failure_of([&] { append_text(store, 2, "b"); });
    EXPECT_SAYS(failure, "full: the store " + path_.string() + " is full");
    EXPECT_EQ(failure_of([&] { store.commit(""); }), failure);
    EXPECT_EQ(failure_of([&] { read_text(store, 1); }), failure);
  }
  options_.capacity_bytes = 2 * MiB;
  Store store(options_);
  append_text(store, 2, text);
  EXPECT_TRUE(read_all(store) == Contents({{1, text}, {2, text}}));
}

TEST_F(Space, ARemovedFileIsHeldWhileACommitRefersToIt) {
  Store store(options_);
  const auto used_extents = [&] { return store.usage().used_bytes / store.extent_bytes(); };
  append_text(store, 1, std::string(20 * KiB, 'a'));
  store.commit("");
  append_text(store, 1, std::string(40 * KiB, 'b'));
  EXPECT_EQ(used_extents(), 4);
  store.remove(1);
  EXPECT_EQ(used_extents(), 2);
  store.commit("");
  EXPECT_EQ(used_extents(), 2);
  store.retire_previous();
  EXPECT_EQ(used_extents(), 0);
  EXPECT_EQ(store.usage().peak_bytes, 4 * store.extent_bytes());
}

TEST_F(Space, ThousandsOfFilesAndTheLongestRecordFitACommit) {
  constexpr uint64_t files = 3000;
  options_.extent_bytes = options_.block_bytes = page_bytes;
  options_.capacity_bytes = files * page_bytes;
  options_.queue_bytes = MiB;
  Contents expected;
  const std::string record(max_record_bytes, 'r');
  {
    Store store(options_);
    for (uint64_t file = 0; file < files; ++file) {
      append_text(store, mix(file), expected[mix(file)] = std::to_string(file));
    }
    EXPECT_SAYS(failure_of([&] { store.commit(record + "r"); }), "refused");
    store.commit(record);
  }
  Store store(options_);
  EXPECT_TRUE(store.record() == record);
  EXPECT_TRUE(read_all(store) == expected);
}

TEST_F(Space, AskingForAMissingCommitLeavesTheStoreUsable) {
  Store store(options_);
  store.commit("");
  EXPECT_SAYS(failure_of([&] { store.roll_back(2); }), "holds no commit 2");
  store.roll_back(0);
  EXPECT_EQ(store.commit(""), 1);
}

TEST_F(Space, BadOptionsAreRefusedAndLeaveNothing) {
  const auto failure_with = [&](auto change) {
    StoreOptions options = options_;
    change(options);
    return failure_to_open(options);
  };
  EXPECT_SAYS(failure_with([](auto& bad) { bad.extent_bytes = 1497600; }), "powers of two");
  EXPECT_SAYS(failure_with([](auto& bad) { bad.block_bytes = 512; }), "powers of two");
  EXPECT_SAYS(failure_with([](auto& bad) { bad.slot = 1; }), "slot 1 of 1");
  EXPECT_SAYS(failure_with([](auto& bad) { bad.paths.clear(); }), "1 to 256 paths");
  EXPECT_SAYS(failure_with([](auto& bad) { bad.paths[0] /= "deeper"; }), "No such file");
  EXPECT_SAYS(failure_with([](auto& bad) { bad.capacity_bytes = UINT64_MAX; }), "1 PiB");
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.path()));
}

}  // namespace
}  // namespace wagner::fs

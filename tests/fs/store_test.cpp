#include <gtest/gtest.h>

#include <thread>

#include "fixture.hpp"

namespace wagner::fs {
namespace {

// Each test runs on io_uring and under both fallbacks.
class StoreOn : public testing::TestWithParam<const char*> {
 protected:
  Switch fallback_{GetParam()};
  test::Scratch scratch_;
  StoreOptions options_ = small_options({scratch_.path() / "store"});
  Random random_{1};
};

INSTANTIATE_TEST_SUITE_P(EachKindOfIo, StoreOn,
                         testing::Values("WAGNER_USUAL_IO", "WAGNER_NO_IO_URING",
                                         "WAGNER_NO_DIRECT_IO"));

// Draws operations, and holds the store to a map of strings.
void follow_model(StoreOptions options, Random& random) {
  auto store = std::make_unique<Store>(options);
  Contents now;
  std::vector<Contents> commits(1);
  for (int step = 0; step < 150; ++step) {
    const FileId file = random.below(6) << 40;
    const uint64_t choice = random.below(20);
    if (choice < 11) {
      const uint64_t bytes = choice < 2 ? random.below(5) * page_bytes : random.below(30000);
      const std::string text = random_text(random, bytes);
      append_text(*store, file, text);
      now[file] += text;
    } else if (choice < 13) {
      store->remove(file);
      now.erase(file);
    } else if (choice < 15) {
      store->flush();
    } else if (choice < 17) {
      const std::string record = std::to_string(commits.size());
      ASSERT_EQ(choice == 15 ? store->commit(record) : store->draft(record), commits.size());
      commits.push_back(now);
    } else if (choice == 17) {
      store->retire_previous();
    } else {
      if (choice == 18 || store->generations().empty()) {
        store.reset();
        options.block_bytes = std::min(options.extent_bytes, page_bytes << random.below(4));
        store = std::make_unique<Store>(options);
      } else {
        commits.resize(store->generations().front() + 1);
        store->roll_back(commits.size() - 1);
      }
      now = commits.back();
      ASSERT_EQ(store->record(), commits.size() > 1 ? std::to_string(commits.size() - 1) : "");
      ASSERT_TRUE(read_all(*store) == now) << "step " << step;
    }
  }
  ASSERT_TRUE(read_all(*store) == now);
  for (const FileId file : store->files()) store->remove(file);
  store->commit("");
  store->retire_previous();
  EXPECT_EQ(store->usage().used_bytes, 0);
  store->discard();
}

TEST_P(StoreOn, BehavesLikeAMapOfStrings) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    options_.paths.resize(1 + seed % 3);
    options_.paths.back() = scratch_.path() / std::to_string(seed % 3);
    options_.capacity_bytes = 8 * MiB;
    options_.extent_bytes = page_bytes << (seed + seed / 2);
    options_.block_bytes = page_bytes << random.below(seed + 1);
    options_.queue_bytes = random.below(100 * KiB);
    follow_model(options_, random);
    EXPECT_TRUE(std::filesystem::is_empty(scratch_.path()));
  }
}

TEST_P(StoreOn, ThreadsAppendToSharedFilesWhileOthersAreReadAndRemoved) {
  constexpr uint64_t files = 32;
  constexpr uint64_t appends = 50;
  constexpr uint64_t record_bytes = 700;
  options_.capacity_bytes = 8 * MiB;
  Store store(options_);
  const std::string input = random_text(random_, 300 * KiB);
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    append_text(store, letter, input);
    threads.emplace_back([&, letter] {
      const Pages buffer(store.read_buffer_bytes(letter));
      Store::Read read = store.read(letter, buffer.span());
      for (uint64_t index = 0; index < files * appends; ++index) {
        append_text(store, index % files, std::string(record_bytes, letter));
      }
      read.wait();
      EXPECT_EQ(std::memcmp(buffer.data(), input.data(), input.size()), 0);
      store.remove(letter);
    });
  }
  threads.clear();
  store.flush();
  ASSERT_EQ(store.files().size(), files);
  for (const auto& [file, text] : read_all(store)) {
    std::map<std::string, uint64_t> records;
    for (uint64_t at = 0; at < text.size(); at += record_bytes) {
      ++records[text.substr(at, record_bytes)];
    }
    ASSERT_EQ(records.size(), 4);
    for (const auto& [record, count] : records) EXPECT_EQ(count, appends);
  }
}

TEST_P(StoreOn, ReadsMoreRequestsThanFitInFlight) {
  options_.capacity_bytes = 8 * MiB;
  options_.extent_bytes = options_.block_bytes = page_bytes;
  Store store(options_);
  Contents expected;
  for (int turn = 0; turn < 600; ++turn) {  // interleaved, so that no two extents are adjacent
    const std::string text = random_text(random_, page_bytes);
    append_text(store, turn % 2, text);
    expected[turn % 2] += text;
  }
  store.flush();
  {
    const Pages buffer(store.read_buffer_bytes(0));
    const Store::Read never_waited_for = store.read(0, buffer.span());
  }
  EXPECT_EQ(store.usage().bytes_read, 300 * page_bytes);
  EXPECT_EQ(store.usage().bytes_written, 600 * page_bytes);
  EXPECT_TRUE(read_all(store) == expected);
}

}  // namespace
}  // namespace wagner::fs

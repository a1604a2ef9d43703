// Flipped bits, and metadata that has a right checksum and wrong content.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "fixture.hpp"
#include "fs/commit.hpp"

namespace wagner::fs {
namespace {

// A closed store that retains two commits.
class Damage : public testing::Test {
 protected:
  Damage() {
    options_.warn = [this](const std::string& warning) { warnings_ += warning + "\n"; };
    Store store(options_);
    Contents now;
    for (const uint64_t generation : {1, 2}) {
      for (const FileId file : {1, 2, 3}) {
        const std::string text = random_text(random_, 5000 * file + generation);
        append_text(store, file, text);
        now[file] += text;
      }
      commits_[store.commit("record")] = now;
    }
    slice_ = first_slice(path_);
    image_ = load_image(path_);
    used_bytes_ = store.usage().used_bytes;
    older_area_ = area_generation(0) == 1 ? 0 : 1;
  }

  uint64_t area_generation(int area) const {
    const Device device(path_, Device::Access::read);
    return read_commit(device, slice_.area_offset(area), slice_.area_bytes)->generation;
  }

  void restore_page(uint64_t offset) {
    patch(path_, offset, std::string_view(image_).substr(offset, page_bytes));
  }

  // Every bit of the fields would take too long, so: one in each byte, and some of the padding.
  template <typename Check>
  void flip_bits_of_page(uint64_t offset, uint64_t field_bytes, Check check) {
    for (uint64_t byte = 0; byte < page_bytes && !HasFailure();
         byte += byte < field_bytes ? 1 : 397) {
      SCOPED_TRACE(offset + byte);
      warnings_.clear();
      flip_bit(path_, 8 * (offset + byte) + random_.below(8));
      EXPECT_EQ(inspect(path_, Depth::metadata).damage.size(), 1);
      check();
      EXPECT_TRUE(inspect(path_, Depth::extents).damage.empty()) << "opening mends it";
      restore_page(offset);
    }
  }

  test::Scratch scratch_ = scratch_in_memory();
  std::filesystem::path path_ = scratch_.path() / "store";
  StoreOptions options_ = small_options({path_});
  Random random_{2};
  std::map<uint64_t, Contents> commits_;
  std::string warnings_;
  std::string image_;
  Slice slice_;
  uint64_t used_bytes_ = 0;
  int older_area_ = 0;
};

TEST_F(Damage, InOneSuperblockIsMendedFromTheOther) {
  for (const uint64_t offset : {uint64_t{0}, page_bytes}) {
    flip_bits_of_page(offset, 80, [&] {
      Store store(options_);
      EXPECT_TRUE(read_all(store) == commits_[2]);
      EXPECT_SAYS(warnings_, "restored from its copy");
    });
  }
}

TEST_F(Damage, InBothSuperblocksIsRefusedAndChangesNothing) {
  flip_bit(path_, 300);
  flip_bit(path_, 8 * page_bytes + 301);
  const std::string before = load_image(path_);
  EXPECT_SAYS(failure_to_open(options_), "refused: " + path_.string() + " is not a store, or both");
  EXPECT_TRUE(load_image(path_) == before);
}

TEST_F(Damage, InOneCommitLeavesTheOther) {
  for (const int area : {0, 1}) {
    const uint64_t survivor = area == older_area_ ? 2 : 1;
    flip_bits_of_page(slice_.area_offset(area), 270, [&] {
      Store store(options_);
      EXPECT_EQ(store.generations(), std::vector{survivor});
      EXPECT_TRUE(read_all(store) == commits_[survivor]);
      EXPECT_SAYS(warnings_, "torn or damaged");
    });
  }
}

TEST_F(Damage, InOneAreaCostsNothingOnceThePreviousCommitIsRetired) {
  for (const int area : {0, 1}) {
    Store(options_).retire_previous();
    flip_bit(path_, 8 * slice_.area_offset(area) + 200);
    Store store(options_);
    EXPECT_TRUE(read_all(store) == commits_[2]);
  }
}

TEST_F(Damage, InBothCommitsEmptiesTheStoreAloud) {
  for (const int area : {0, 1}) flip_bit(path_, 8 * slice_.area_offset(area) + 200);
  const Store store(options_);
  EXPECT_TRUE(store.generations().empty());
  EXPECT_TRUE(store.files().empty());
  EXPECT_SAYS(warnings_, "no intact commit");
}

TEST_F(Damage, InAnExtentSinceThePreviousCommitGoesBackToThatOne) {
  // The extent that was taken last starts with a page of the second commit.
  flip_bit(path_, 8 * (slice_.extents_offset() + used_bytes_ - options_.extent_bytes));
  Store store(options_);
  EXPECT_EQ(store.generations(), std::vector<uint64_t>{1});
  EXPECT_TRUE(read_all(store) == commits_[1]);
  EXPECT_SAYS(warnings_, "fails its checksum");
}

TEST_F(Damage, InAnyWrittenPageIsCaughtInJustOneFile) {
  Store(options_).retire_previous();
  uint64_t caught_pages = 0;
  for (uint64_t page = 0; page < used_bytes_; page += page_bytes) {
    const uint64_t offset = slice_.extents_offset() + page;
    flip_bit(path_, 8 * offset + random_.below(8 * page_bytes));
    const bool is_reported = !inspect(path_, Depth::extents).damage.empty();
    Store store(options_);
    uint64_t failures = 0;
    for (const auto& [file, text] : commits_[2]) {
      const std::string failure = failure_of([&] { EXPECT_TRUE(read_text(store, file) == text); });
      if (failure == "no failure") continue;
      EXPECT_SAYS(failure, "corrupt: the extent at byte");
      EXPECT_SAYS(failure, path_.string());
      ++failures;
    }
    EXPECT_EQ(failures, is_reported ? 1 : 0);
    caught_pages += failures;
    restore_page(offset);
  }
  EXPECT_EQ(caught_pages, 2 * (2 + 3 + 4));  // each file was written twice, in whole pages
}

TEST_F(Damage, SwappedPagesAreCaughtAndTheFileCanBeWrittenAgain) {
  Store(options_).retire_previous();
  const uint64_t start = slice_.extents_offset();
  patch(path_, start,
        image_.substr(start + page_bytes, page_bytes) + image_.substr(start, page_bytes));
  Store store(options_);
  EXPECT_SAYS(failure_of([&] { read_text(store, 1); }), "corrupt");
  store.remove(1);
  append_text(store, 1, commits_[2][1]);
  store.commit("");
  EXPECT_TRUE(read_all(store) == commits_[2]);
}

TEST_F(Damage, ATruncatedFileCountsAsDamagedExtents) {
  std::filesystem::resize_file(path_, slice_.extents_offset() + 100);
  EXPECT_SAYS(inspect(path_, Depth::extents).damage.at(0), "shrunk");
  Store store(options_);
  EXPECT_SAYS(warnings_, "shrunk");
  EXPECT_SAYS(failure_of([&] { read_text(store, 3); }), "corrupt");
}

// Seals changed fields with a right checksum, so that they reach the code behind it.
std::string forge_frame(std::string_view page, Random& random) {
  uint64_t length = 0;
  std::memcpy(&length, &page[16], sizeof length);
  FieldWriter out;
  out.raw(test::mutate(std::string(page.substr(24, length)), random));
  const Pages frame = out.frame(page.substr(0, 8));
  return {reinterpret_cast<const char*>(frame.data()), frame.size()};
}

class FileSizeLimit {
 public:
  explicit FileSizeLimit(uint64_t bytes) {
    getrlimit(RLIMIT_FSIZE, &earlier_);
    const rlimit limit = {bytes, earlier_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &earlier_); }

 private:
  rlimit earlier_ = {};
};

// Whatever the metadata says, the readers throw nothing but Error, and a store that opens works.
TEST_F(Damage, FuzzedMetadataIsReadOrRefused) {
  const FileSizeLimit limit(16 * MiB);  // a forged size must not fill the machine
  const std::array offsets = {uint64_t{0}, page_bytes, slice_.area_offset(0),
                              slice_.area_offset(1)};
  std::map<bool, int> openings;
  test::fuzz(1000, [&](Random& random) {
    std::filesystem::resize_file(path_, 0);
    std::filesystem::resize_file(path_, image_.size());
    patch(path_, slice_.extents_offset(), image_.substr(slice_.extents_offset(), used_bytes_));
    for (const uint64_t offset : offsets) {
      const std::string page = image_.substr(offset, page_bytes);
      const uint64_t choice = random.below(8);
      patch(path_, offset,
            choice < 3    ? forge_frame(page, random)
            : choice == 3 ? test::mutate(page.substr(0, 32), random) + page.substr(32)
                          : page);
    }
    if (random.below(16) == 0) std::filesystem::resize_file(path_, random.below(image_.size()));
    failure_of([&] { inspect(path_, Depth::extents); });
    failure_of([&] { formatted_capacity_bytes(path_, 1 + random.below(2)); });
    const std::string failure = failure_of([&] {
      Store store(options_);
      for (const FileId file : store.files()) failure_of([&] { read_text(store, file); });
      if (!store.generations().empty()) store.roll_back(store.generations().front());
      const std::string text = random_text(random, 20000);
      store.remove(1);
      append_text(store, 1, text);
      store.commit("");
      EXPECT_TRUE(read_text(store, 1) == text);
    });
    ++openings[failure == "no failure"];
  });
  EXPECT_GT(openings[true], 100);
  EXPECT_GT(openings[false], 100);
}

}  // namespace
}  // namespace wagner::fs

// Holds the bytes on the disk to docs/store-format.md, with a reader that shares no code with fs/.
// A change that breaks this test needs a new format version.
#include <gtest/gtest.h>
#include <xxhash.h>

#include "fixture.hpp"

namespace wagner::fs {
namespace {

struct Cursor {
  std::string_view rest;

  std::string_view take(uint64_t bytes) {
    const std::string_view taken = rest.substr(0, bytes);
    rest = rest.substr(bytes);
    return taken;
  }
  uint64_t number(int bytes) {
    uint64_t value = 0;
    for (int byte = 0; byte < bytes; ++byte) value |= uint64_t{uint8_t(take(1)[0])} << 8 * byte;
    return value;
  }
};

Cursor fields_of_frame(std::string_view bytes, std::string_view magic) {
  Cursor header{bytes};
  EXPECT_EQ(header.take(8), magic);
  const uint64_t sum = header.number(8);
  const uint64_t length = header.number(8);
  EXPECT_EQ(sum, XXH3_64bits(&bytes[16], (24 + length + 4095) / 4096 * 4096 - 16));
  return {header.take(length)};
}

TEST(Layout, IsAsDocumented) {
  const test::Scratch scratch;
  const auto path = make_formatted(scratch.path() / "store", 8 * MiB);
  StoreOptions options = small_options({path});
  options.slot = 1;
  options.slots = 2;
  Store store(options);
  Random random(5);
  const std::string text = random_text(random, 30000);
  append_text(store, 7, text.substr(0, 5000));
  store.flush();
  append_text(store, 7, text.substr(5000));
  store.commit("note");
  store.retire_previous();
  const std::string bytes = load_image(path);
  const std::string_view image = bytes;

  EXPECT_TRUE(image.substr(0, 4096) == image.substr(4096, 4096));
  Cursor super = fields_of_frame(image, "WAGNERFS");
  EXPECT_EQ(super.number(4), 1);
  EXPECT_EQ(super.number(4), 0);
  const uint64_t id = super.number(8);
  EXPECT_EQ(super.number(8), 8 * MiB);
  const uint64_t area_bytes = super.number(8);
  EXPECT_EQ(super.number(4), 2);
  EXPECT_EQ(super.take(super.number(4)), "run-1");
  EXPECT_EQ(super.number(4), 1);
  EXPECT_EQ(super.number(4), 1);
  EXPECT_TRUE(super.rest.empty());

  const std::string_view slot = image.substr(8192 + (8 * MiB - 8192) / 2 / 4096 * 4096);
  EXPECT_TRUE(slot.substr(0, 4096) == slot.substr(area_bytes, 4096));
  Cursor commit = fields_of_frame(slot, "WAGNERCM");
  EXPECT_EQ(commit.number(8), 1);
  EXPECT_EQ(commit.number(8), 16384);
  EXPECT_EQ(commit.number(4), 1);
  EXPECT_EQ(commit.number(8), id);
  EXPECT_EQ(commit.take(commit.number(4)), "note");
  EXPECT_EQ(commit.number(8), 1);
  EXPECT_EQ(commit.number(8), 7);
  const uint64_t stored_bytes = commit.number(8);
  ASSERT_EQ(stored_bytes, 9 * 4096);
  std::string stored;
  while (stored.size() < stored_bytes) {
    const std::string_view extent = slot.substr(2 * area_bytes + commit.number(4) * 16384,
                                                std::min(16 * KiB, stored_bytes - stored.size()));
    uint64_t sum = 0;
    for (uint64_t page = 0; page < extent.size(); page += 4096) {
      sum = ((sum << 27 | sum >> 37) ^ XXH3_64bits(&extent[page], 4096)) * 0x9e3779b97f4a7c15;
    }
    EXPECT_EQ(commit.number(8), sum);
    stored += extent;
  }
  EXPECT_EQ(commit.number(4), 2);
  EXPECT_EQ(commit.number(8), 5000);
  EXPECT_EQ(commit.number(8), 8192 + 25000);
  EXPECT_TRUE(commit.rest.empty());
  EXPECT_TRUE(stored.substr(0, 5000) + stored.substr(8192, 25000) == text);
}

TEST(Layout, ALaterVersionIsRefusedByName) {
  const test::Scratch scratch;
  const auto path = make_formatted(scratch.path() / "store");
  Superblock later = new_superblock(4 * MiB);
  later.version = 2;
  write_superblock(Device(path, Device::Access::write), later);
  EXPECT_SAYS(failure_to_open(small_options({path})), "format version 2");
  EXPECT_SAYS(failure_of([&] { format(path, {}); }), "format version 2");
}

}  // namespace
}  // namespace wagner::fs

#include "base/files.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "support/checks.hpp"
#include "support/scratch.hpp"

namespace wagner {
namespace {

using test::error_of;

TEST(Files, ReadingNamesThePathAndTheCause) {
  const test::Scratch scratch;
  const auto path = scratch.write("a", std::string(40000, 'a'));
  EXPECT_EQ(read_file(path, 40000).size(), 40000);
  EXPECT_SAYS(error_of([&] { read_file(path, 39999); }), "2: " + path.string() + " is longer");
  EXPECT_SAYS(error_of([&] { read_file(scratch.path() / "b", 1); }), "b: No such file");
  EXPECT_SAYS(error_of([&] { read_file(scratch.path(), 1); }), "Is a directory");
}

TEST(Files, AReaderNeverSeesAMix) {
  const test::Scratch scratch;
  const auto path = scratch.write("a", std::string(100'000, 'a'));
  const std::jthread writer([&](const std::stop_token& stop) {
    for (int turn = 0; !stop.stop_requested(); ++turn) {
      replace_file(path, std::string(100'000, "ab"[turn % 2]), Durability::process_crash);
    }
  });
  for (int turn = 0; turn < 500; ++turn) {
    const std::string content = read_file(path, 100'000);
    ASSERT_TRUE(content == std::string(100'000, content.at(0)));
  }
}

TEST(Files, AFailedReplacementIsAFaultThatLeavesNoDraft) {
  const test::Scratch scratch;
  const auto path = scratch.path() / "directory";
  std::filesystem::create_directory(path);
  EXPECT_SAYS(error_of([&] { replace_file(path, "new"); }), "3: cannot write " + path.string());
  std::filesystem::remove(path);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace wagner

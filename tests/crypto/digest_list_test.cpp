#include "crypto/digest_list.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace wagner {
namespace {

TEST(DigestList, AnyNameComesBackFromOneLine) {
  constexpr std::string_view signs = "an r*\\\n\r\t-\xff";
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    DigestLine written{.digest = {0xab, static_cast<uint8_t>(trial)}};
    for (uint64_t left = 1 + random.below(6); left > 0; --left) {
      written.name += signs[random.below(signs.size())];
    }
    const std::string line = format_digest_line(written);
    ASSERT_EQ(line.find_first_of("\n\r"), std::string::npos);
    const auto read = parse_digest_line(line);
    ASSERT_TRUE(read) << line;
    ASSERT_EQ(read->name, written.name);
    ASSERT_EQ(read->digest, written.digest);
  }
}

TEST(DigestList, RefusesMalformedLines) {
  for (const char* line :
       {"", "abcd", "abcd  ", "abc  x", "abcg  x", "\\abcd  x\\", "\\abcd  \\t"}) {
    EXPECT_FALSE(parse_digest_line(line)) << line;
  }
}

}  // namespace
}  // namespace wagner

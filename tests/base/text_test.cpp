#include "base/text.hpp"

#include <gtest/gtest.h>

#include <cstdio>

#include "support/checks.hpp"

namespace wagner {
namespace {

using namespace std::string_literals;

TEST(Text, SplitsAndTrims) {
  EXPECT_EQ(split("a,,b,", ','), (std::vector<std::string_view>{"a", "", "b", ""}));
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  EXPECT_EQ(lower_case("FSB-48 \xc3\x84"), "fsb-48 \xc3\x84");
}

TEST(Text, AnUnsignedNumberIsDigitsAlone) {
  EXPECT_EQ(parse_unsigned("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(parse_unsigned("007"), 7);
  for (const char* bad : {"", "-1", "+1", " 1", "1 ", "1.0", "0x1", "18446744073709551616"}) {
    EXPECT_FALSE(parse_unsigned(bad)) << bad;
  }
}

TEST(Text, HexAgreesWithTheCLibrary) {
  for (int letter = 0; letter < 256; ++letter) {
    const std::string digit(1, static_cast<char>(letter));
    EXPECT_EQ(hex_digit(digit[0]), std::isxdigit(letter) ? std::stoi(digit, nullptr, 16) : -1);
  }
  const std::vector<uint8_t> bytes = {0x00, 0x0a, 0xff};
  EXPECT_EQ(to_hex(bytes), "000aff");
  EXPECT_EQ(from_hex("0X000AfF"), bytes);
  for (const char* bad : {"abc", "0g", "0x 1"}) EXPECT_FALSE(from_hex(bad)) << bad;
}

TEST(Text, EveryEncodingReadsAlike) {
  const std::string clean = "a \xc3\xa9\n\xe2\x82\xac\xf0\x9f\x8e\x82\n";  // 1 to 4 bytes a letter
  const std::u16string wide = u"\ufeffa\u00a0\u00e9\r\n\u20ac\U0001f382\r";
  std::string little;
  std::string big;
  for (const char16_t unit : wide) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  for (const std::string& bytes : {clean, "\xef\xbb\xbf" + clean, little, big}) {
    EXPECT_EQ(normalize_text(bytes), clean);
  }
}

TEST(Text, SuggestsTheNearestWord) {
  const std::vector<std::string> known = {"method", "list_bits", "kind"};
  EXPECT_EQ(nearest("LIST-BIT", known), "list_bits");
  EXPECT_EQ(nearest("metohd", known), "method");
  EXPECT_EQ(nearest("anything", {}), "");
}

TEST(Text, AnExcerptIsShortAndPrintable) {
  EXPECT_EQ(excerpt("a\n\x1b\0\xff"s), "a\\x0a\\x1b\\x00\\xff");
  EXPECT_EQ(excerpt(std::string(1000, 'a')), std::string(40, 'a') + "...");
}

TEST(Text, AShellReadsQuotedWordsBackUnchanged) {
  constexpr std::string_view letters = "x1 '\"\\$`*?~#!;&|(){}[]=-\n\t\xc3";
  Random random(1);
  std::string command = "printf '<%s>'";
  std::string expected;
  for (int count = 0; count < 500; ++count) {
    std::string word(random.below(5), ' ');
    for (char& letter : word) letter = letters[random.below(letters.size())];
    command += " " + shell_quote(word);
    expected += "<" + word + ">";
  }
  FILE* shell = popen(command.c_str(), "r");
  std::string output(2 * expected.size(), '\0');
  output.resize(std::fread(output.data(), 1, output.size(), shell));
  EXPECT_EQ(pclose(shell), 0);
  EXPECT_EQ(output, expected);
}

TEST(Random, IsSplitMix64AndNeverChanges) {
  // The first outputs of SplitMix64 from state 0.
  constexpr uint64_t step = 0x9e3779b97f4a7c15;
  EXPECT_EQ(mix(step), 0xe220a8397b1dcdaf);
  EXPECT_EQ(mix(2 * step), 0x6e789e6aa1b965f4);
  Random random(0, 5);
  const uint64_t start = mix(0xe220a8397b1dcdaf + 5);
  for (uint64_t turn = 1; turn < 4; ++turn) EXPECT_EQ(random.next(), mix(start + turn * step));
}

TEST(Random, DrawsEvenlyBelowALimit) {
  Random random(1);
  std::array<int, 6> counts = {};
  for (int draw = 0; draw < 60000; ++draw) ++counts.at(random.below(counts.size()));
  for (const int count : counts) EXPECT_NEAR(count, 10000, 600);  // over six deviations
}

}  // namespace
}  // namespace wagner

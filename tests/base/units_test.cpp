#include "base/units.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "base/random.hpp"

namespace wagner {
namespace {

TEST(Units, ReadsSizes) {
  const std::map<std::string, uint64_t> sizes = {
      {"0", 0},           {"4096", 4096},       {"12 B", 12},
      {"6GiB", 6 * GiB},  {"512m", 512 * MiB},  {" 1 kib ", 1024},
      {"1.5 TB", 1.5e12}, {"4.1MB", 4'100'000}, {"1e9", 1e9},
      {"1EiB", GiB * GiB}};
  for (const auto& [text, bytes] : sizes) EXPECT_EQ(parse_bytes(text), bytes) << text;
  for (const char* bad :
       {"", "GiB", "-1", "1.5", "1,5GB", "1 000", "1Gi", "1XB", "8EiB", "inf", "nan"}) {
    EXPECT_FALSE(parse_bytes(bad)) << bad;
  }
}

TEST(Units, ReadsTimes) {
  const std::map<std::string, double> times = {
      {"90", 90},          {"90s", 90},           {"250ms", 0.25}, {"1.5H", 5400},
      {"1h30m", 5400},     {"1d 2h", 93600},      {"15 min", 900}, {"2 days", 172800},
      {"12:00:30", 43230}, {"1-12:00:00", 129600}};
  for (const auto& [text, seconds] : times) EXPECT_EQ(parse_seconds(text), seconds) << text;
  for (const char* bad : {"", "h", "-5s", "1h30", "1 000", "10:00", "1:2:x", "5 weeks", "1e308d"}) {
    EXPECT_FALSE(parse_seconds(bad)) << bad;
  }
}

TEST(Units, PrintsFiguresOfAnySize) {
  EXPECT_EQ(format_bytes(0), "0 B");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes(1000 * MiB), "1000 MiB");
  EXPECT_EQ(format_bytes(0x1p200L), "2^200.0 B");
  EXPECT_EQ(format_seconds(0.0123), "12.3 ms");
  EXPECT_EQ(format_seconds(7200), "2 h");
  EXPECT_EQ(format_seconds(0x1p100L * 365.25L * 86400), "2^100.0 years");
  EXPECT_EQ(format_count(12345), "12345");
  EXPECT_EQ(format_count(0x1p37L), "2^37.0");
}

TEST(Units, WhatIsPrintedCanBeTypedIn) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto bytes = static_cast<double>(random.next() >> (2 + random.below(62)));
    EXPECT_NEAR(parse_bytes(format_bytes(bytes)).value_or(-1), bytes, bytes / 190);
    const double seconds = std::exp2(static_cast<double>(random.below(3500)) / 100 - 10);
    EXPECT_NEAR(parse_seconds(format_seconds(seconds)).value_or(-1), seconds, seconds / 190);
  }
}

}  // namespace
}  // namespace wagner

// Each kernel beside a plain loop.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "base/random.hpp"
#include "base/units.hpp"
#include "base/vector_target.hpp"
#include "engine/class_search.hpp"
#include "engine/matcher.hpp"
#include "engine/part_sorter.hpp"
#include "problems/wide.hpp"

namespace wagner {
namespace {

// Few bits are set outside the lead, so that many pairs are within reach.
std::vector<uint64_t> sparse_words(size_t count, Random& random) {
  std::vector<uint64_t> words(count);
  for (uint64_t& word : words) word = (random.next() & random.next()) | (random.next() & 0xff);
  return words;
}

std::vector<Pair> light_pairs(const std::vector<uint64_t>& left, const std::vector<uint64_t>& right,
                              int max_weight) {
  std::vector<Pair> pairs;
  for (uint32_t one = 0; one < left.size(); ++one) {
    for (uint32_t other = 0; other < (&left == &right ? one : right.size()); ++other) {
      int byte = 0;
      while (byte < 8 && std::popcount((left[one] ^ right[other]) >> 8 * byte & 0xff) <= max_weight)
        ++byte;
      if (byte == 8) pairs.push_back(pair_of(one, other));
    }
  }
  return pairs;
}

TEST(ClassSearch, FindsEachLightPairOnce) {
  size_t total = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const auto targets = available_vector_targets();
    limit_vector_target(targets[seed / 4 % targets.size()]);
    const int max_weight = 1 + static_cast<int>(seed % 2);
    const bool is_within = seed % 4 < 2;
    std::vector<uint64_t> left = sparse_words(random.below(2500), random);
    const std::vector<uint64_t> right = sparse_words(1 + random.below(2500), random);
    for (size_t at = 0; at < left.size(); at += 7)
      left[at] = (is_within ? left[at / 2] : right[at % right.size()]) ^ uint64_t { 1 } << at % 64;
    MemoryBudget budget(GiB);
    ClassSearch search(budget, static_cast<int>(random.below(9)), max_weight);
    std::vector<Pair> found;
    const auto sink = [&](Pair pair) {
      found.push_back(is_within && left_of(pair) < right_of(pair) ? std::rotl(pair, 32) : pair);
      return true;
    };
    ASSERT_TRUE(is_within ? search.within(left, sink) : search.between(left, right, sink));
    std::ranges::sort(found);
    ASSERT_EQ(found, light_pairs(left, is_within ? left : right, max_weight)) << "seed " << seed;
    total += found.size();
  }
  limit_vector_target("auto");
  EXPECT_GT(total, 5000U);
}

TEST(Matcher, GivesAllPairsOfEqualKeys) {
  MemoryBudget budget(GiB);
  Matcher matcher(budget);
  for (const int key_bits : {0, 1, 5, 11, 14, 64}) {
    Random random(key_bits);
    std::vector<uint64_t> keys(1500);
    for (uint64_t& key : keys) key = mix(random.below(900));
    const Rows rows = Rows::of_columns(keys.data(), 0);
    std::vector<Pair> found;
    int64_t visits = INT64_MAX;
    matcher.index(rows, 700, 0, key_bits);
    matcher.match(rows.from_row(700), 800, {}, visits, [&](std::span<const Pair> pairs) {
      EXPECT_LE(pairs.size(), batch_entries);
      found.insert(found.end(), pairs.begin(), pairs.end());
      return true;
    });
    std::vector<Pair> expected;
    for (uint32_t left = 0; left < 800; ++left) {
      for (uint32_t right = 0; right < 700; ++right) {
        if (((keys[700 + left] ^ keys[right]) & low_mask(key_bits)) == 0)
          expected.push_back(pair_of(left, right));
      }
    }
    std::ranges::sort(found);
    EXPECT_EQ(found, expected) << key_bits;
  }
}

TEST(Matcher, GivesUpOnKeysThatAreAllEqual) {
  MemoryBudget budget(GiB);
  Matcher matcher(budget);
  const std::vector<uint64_t> keys(100000);
  int64_t visits = 1000000;
  matcher.index(Rows::of_columns(keys.data(), 0), keys.size(), 0, 30);
  EXPECT_THROW(matcher.match_within(visits, [](auto) { return true; }), Skew);
}

TEST(PartSorter, KeepsEveryRowOfAnyWidth) {
  MemoryBudget budget(GiB);
  PartSorter sorter(budget);
  for (const size_t bytes : {1, 5, 8, 13, 27, 70}) {
    Random random(bytes);
    constexpr size_t count = 3000;
    std::vector<std::byte> rows(count * bytes + overrun_bytes);
    for (std::byte& byte : rows) byte = static_cast<std::byte>(random.next());
    const std::array<StoredList::Piece, 2> pieces{
        {{rows.data(), 1000}, {&rows[1000 * bytes], count - 1000}}};
    SortedPart sorted;
    sorter.split(pieces, bytes, 5, {}, sorted);
    std::vector<std::vector<std::byte>> expected;
    expected.reserve(count);
    for (size_t row = 0; row < count; ++row)
      expected.emplace_back(&rows[row * bytes], &rows[row * bytes] + bytes);
    std::ranges::stable_sort(expected, {}, [](const auto& row) { return row[0] & std::byte{31}; });
    for (size_t row = 0; row < count; ++row) {
      ASSERT_TRUE(
          std::equal(expected[row].begin(), expected[row].end(), sorted.rows.from_row(row).base));
      const auto bucket = static_cast<size_t>(expected[row][0]) & 31;
      ASSERT_TRUE(sorted.starts[bucket] <= row && row < sorted.starts[bucket + 1]);
    }
  }
}

TEST(Buffer, RefusesToPassTheBudget) {
  MemoryBudget budget(MiB);
  Buffer first(budget);
  first.room_for(600 * KiB);
  EXPECT_THROW(Buffer(budget).room_for(600 * KiB), Skew);
  EXPECT_NE(Buffer(budget).room_for(300 * KiB), nullptr);
}

}  // namespace
}  // namespace wagner

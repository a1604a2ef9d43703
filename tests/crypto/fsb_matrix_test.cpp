#include "crypto/fsb_matrix.hpp"

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "crypto/fsb_compression.hpp"
#include "crypto/pi_stream.hpp"
#include "fsb_vectors.hpp"

namespace wagner {
namespace {

TEST(PiStream, StartsWithTheParitiesOfTheKnownDigits) {
  EXPECT_EQ(to_hex(pi_stream(8)), "b9de81ae0f7fa34d");
  EXPECT_EQ(compute_pi_stream(1000), pi_stream(1000));
}

TEST(PiStream, EqualsThePublishedBits) {
  SKIP_WITHOUT_VECTORS("pi-parity-bits.bin");
  const std::string published = read_file(test::vector_file("pi-parity-bits.bin"), 1 << 20);
  EXPECT_TRUE(pi_stream(embedded_pi_stream_bytes) ==
              std::vector<uint8_t>(published.begin(), published.end()));
}

TEST(FsbMatrix, VariantsUseTheDefaultPrimeAndOnlyEmbeddedDigits) {
  for (const int variant : fsb_variants) {
    const FsbParameters parameters = *fsb_variant(variant);
    EXPECT_EQ(default_fsb_prime(parameters.r), parameters.p);
    EXPECT_EQ(fsb_variant_of(parameters), variant);
    EXPECT_LE(fsb_stream_bytes(parameters), embedded_pi_stream_bytes);
  }
  EXPECT_FALSE(fsb_variant(128));
  EXPECT_FALSE(fsb_variant_of({3 << 17, 24, 192, 211}));
}

TEST(FsbMatrix, ColumnsOfAnySizeFollowTheDefinition) {
  const std::vector<uint8_t> stream = pi_stream(embedded_pi_stream_bytes);
  Random random(1);
  for (int r = 1; r <= 300; ++r) {
    const int p = r + static_cast<int>(random.below(3) * random.below(20));
    const FsbParameters parameters{1 + random.below(5000), 1, r, p};
    const FsbMatrix matrix(parameters);
    for (const uint64_t index : {uint64_t{0}, random.below(parameters.n), parameters.n - 1}) {
      std::vector<uint8_t> expected((r + 7) / 8);
      for (int row = 0; row < r; ++row) {
        const uint64_t bit = index / r * (p / 8 + 1) * 8 + (row + p - index % r) % p;
        expected[row / 8] |= (stream[bit / 8] >> (7 - bit % 8) & 1) << (7 - row % 8);
      }
      std::vector<uint8_t> column(expected.size(), 0xff);
      matrix.column(index, column);
      ASSERT_EQ(column, expected) << "r " << r << ", p " << p << ", column " << index;
    }
  }
}

TEST(FsbMatrix, HasThePublishedColumnsAndPrimes) {
  SKIP_WITHOUT_VECTORS("fsb.json");
  const auto vectors = test::fsb_vectors();
  const FsbMatrix matrix(*fsb_variant(48));
  std::vector<uint8_t> column(24);
  for (const auto& [index, hex] : vectors["fsb48_columns"].items()) {
    matrix.column(std::stoull(index), column);
    EXPECT_EQ(to_hex(column), hex.get<std::string>());
  }
  for (const auto& [rows, prime] : vectors["default_prime_for_rows"].items()) {
    EXPECT_EQ(default_fsb_prime(std::stoi(rows)), prime);
  }
}

TEST(FsbCompression, ReproducesTheCollisionOf2009) {
  SKIP_WITHOUT_VECTORS("fsb.json");
  const auto collision = test::fsb_vectors()["fsb48_published_collision"];
  const FsbMatrix matrix(*fsb_variant(48));
  for (size_t side = 0; side < 2; ++side) {
    std::vector<uint64_t> columns;
    for (size_t i = side; i < 48; i += 2) columns.push_back(collision["positions"][i]);
    const FsbInput input = fsb_input(matrix.parameters(), columns);
    EXPECT_EQ(to_hex(input.chaining), collision["inputs"][side]["chaining_hex"].get<std::string>());
    EXPECT_EQ(to_hex(input.block), collision["inputs"][side]["block_hex"].get<std::string>());
    EXPECT_EQ(to_hex(fsb_compress(matrix, input)), collision["output_hex"].get<std::string>());
  }
}

}  // namespace
}  // namespace wagner

#include "crypto/fsb_batch.hpp"
#include "crypto/fsb_compression.hpp"
#include "crypto/fsb_hash.hpp"
#include "crypto/whirlpool_batch.hpp"
#include "every_target.hpp"

namespace wagner {
namespace {

using WhirlpoolTest = test::EveryTarget;

TEST_P(WhirlpoolTest, AgreesWithLibgcryptAtEveryLength) {
  const LibraryHash library = *LibraryHash::find("whirlpool");
  for (size_t bytes = 0; bytes <= 260; bytes += 4) {
    const size_t count = 1 + random.below(130);
    const size_t stride = bytes + 1 + random.below(9);
    const std::vector<uint8_t> rows = random_bytes(count * stride);
    std::vector<uint8_t> starts(count * whirlpool_start_bytes);
    whirlpool_starts({rows.data(), count, bytes, stride}, starts.data());
    for (size_t i = 0; i < count; ++i) {
      const auto digest = library.digest({&rows[i * stride], bytes});
      ASSERT_EQ(
          std::memcmp(&starts[i * whirlpool_start_bytes], digest.data(), whirlpool_start_bytes), 0)
          << bytes << " bytes, message " << i;
    }
  }
}

TEST_P(WhirlpoolTest, FsbBatchAgreesWithTheStreamingHashAfterAnyPrefix) {
  for (const int variant : fsb_variants) {
    const FsbHash empty(variant);
    const size_t block_bytes = fsb_block_bytes(empty.parameters());
    const size_t compared_bytes = std::min<size_t>(variant / 8, FsbBatch::stride_bytes);
    for (size_t trial = 0; trial < (variant == 48 ? 40U : 6U); ++trial) {
      const size_t index_bytes = (variant == 48 ? 9 : 12) - random.below(trial % 9 + 1);
      std::vector<uint8_t> prefix = random_bytes(random.below(3 * block_bytes));
      prefix.resize(prefix.size() + FsbBatch::filler_bytes(variant, prefix.size(), index_bytes));
      std::vector<uint64_t> low, high;
      for (int i = 0; i < 70; ++i) {
        const __uint128_t index =
            (__uint128_t{random.next()} << 64 | random.next()) >> (128 - 8 * index_bytes);
        low.push_back(static_cast<uint64_t>(index));
        high.push_back(static_cast<uint64_t>(index >> 64));
      }
      const FsbBatch batch(variant, prefix, index_bytes);
      std::vector<uint8_t> digests(low.size() * FsbBatch::stride_bytes);
      batch.hash_wide({low, high}, digests);
      for (size_t i = 0; i < low.size(); ++i) {
        const __uint128_t index = __uint128_t{high[i]} << 64 | low[i];
        FsbHash hash = empty;
        hash.update(prefix);
        hash.update({reinterpret_cast<const uint8_t*>(&index), index_bytes});
        const auto digest = hash.digest();
        uint8_t single[LibraryHash::max_digest_bytes];
        batch.hash_one(index, single);
        ASSERT_EQ(std::memcmp(single, digest.data(), digest.size()), 0) << variant << ' ' << trial;
        ASSERT_EQ(std::memcmp(&digests[i * FsbBatch::stride_bytes], single, compared_bytes), 0);
      }
    }
  }
}

ON_EVERY_TARGET(WhirlpoolTest);

}  // namespace
}  // namespace wagner

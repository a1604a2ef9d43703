#include <gcrypt.h>

#include "base/text.hpp"
#include "crypto/aes_batch.hpp"
#include "crypto/blake2b_batch.hpp"
#include "crypto/library_hash.hpp"
#include "crypto/sha256_batch.hpp"
#include "every_target.hpp"

namespace wagner {
namespace {

std::vector<uint8_t> bytes_of(const std::string& text) {
  return {text.begin(), text.end()};
}

template <typename Batch>
std::string digest_of(const Batch& batch, uint64_t index) {
  std::vector<uint8_t> digest(Batch::stride_bytes);
  batch.hash({&index, 1}, digest);
  return to_hex(digest);
}

class BatchTest : public test::EveryTarget {
 protected:
  // The index takes every place in a block, and every batch ends in a partly filled vector.
  template <typename Batch>
  void compare_with_library(const std::string& name) {
    const LibraryHash library = *LibraryHash::find(name);
    for (size_t prefix_bytes = 0; prefix_bytes < 400; ++prefix_bytes) {
      const std::vector<uint8_t> prefix = random_bytes(prefix_bytes);
      const size_t index_bytes = 1 + random.below(16);
      std::vector<uint64_t> low, high;
      std::vector<uint8_t> expected(19 * Batch::stride_bytes);
      for (size_t place = 0; place < expected.size(); place += Batch::stride_bytes) {
        std::vector<uint8_t> index = random_bytes(index_bytes);
        library.digest(prefix, index, std::span(expected).subspan(place));
        index.resize(16);
        low.push_back(load_little<uint64_t>(index.data()));
        high.push_back(load_little<uint64_t>(&index[8]));
      }
      std::vector<uint8_t> digests(expected.size());
      Batch(prefix, index_bytes).hash_wide({low, high}, digests);
      ASSERT_EQ(digests, expected) << prefix_bytes << " + " << index_bytes << " bytes";
    }
  }
};

TEST_P(BatchTest, Sha256GivesTheExamplesOfFips180) {
  EXPECT_EQ(digest_of(Sha256Batch(bytes_of("ab"), 1), 'c'),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(digest_of(Sha256Batch(std::vector<uint8_t>(999992, 'a'), 8), 0x6161616161616161),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_P(BatchTest, Sha256AgreesWithLibgcrypt) {
  compare_with_library<Sha256Batch>("SHA-256");
}

TEST_P(BatchTest, Blake2bGivesTheExampleOfRfc7693) {
  EXPECT_EQ(digest_of(Blake2bBatch(bytes_of("a"), 2), 'b' + 256 * 'c'),
            "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1"
            "7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923");
}

TEST_P(BatchTest, Blake2bAgreesWithLibgcrypt) {
  compare_with_library<Blake2bBatch>("blake2b");
}

// libgcrypt has no personalization; the digest is from Python's hashlib.
TEST_P(BatchTest, Blake2bTakesZcashsPersonalizationAndLength) {
  const Blake2bBatch batch(std::vector<uint8_t>(140, 'h'), 4, 50,
                           *from_hex("5a63617368506f57c800000009000000"));
  EXPECT_EQ(digest_of(batch, 1234567).substr(0, 100),
            "bc7ea97ed761fd68aedec8fa22a4eba0cc02afc5324248b024"
            "19cfdc2d30ad9a541e480ac3b53935ec6a2dd7e34928dc71ae");
}

TEST_P(BatchTest, AesGivesTheKeyStreamOfSp800_38a) {
  AesKey key;
  std::ranges::copy(*from_hex("2b7e151628aed2a6abf7158809cf4f3c"), key.begin());
  const std::vector<uint64_t> counters{0xf8f9fafbfcfdfeff, 0xf8f9fafbfcfdff00};
  std::vector<uint8_t> blocks(2 * aes_block_bytes);
  aes128_ctr_blocks(key, 0xf0f1f2f3f4f5f6f7, counters, blocks);
  EXPECT_EQ(to_hex(blocks), "ec8cdf7398607cb0f2d21675ea9ea1e4362b7c3c6773516318a077d7fc5073ae");
}

TEST_P(BatchTest, AesAgreesWithLibgcryptsCounterMode) {
  start_libgcrypt();
  for (size_t count = 1; count < 100; ++count) {
    AesKey key;
    std::ranges::copy(random_bytes(key.size()), key.begin());
    const uint64_t nonce = random.next();
    gcry_cipher_hd_t cipher = nullptr;
    ASSERT_EQ(gcry_cipher_open(&cipher, GCRY_CIPHER_AES128, GCRY_CIPHER_MODE_CTR, 0), 0U);
    gcry_cipher_setkey(cipher, key.data(), key.size());
    std::vector<uint64_t> counters(count);
    std::vector<uint8_t> expected(count * aes_block_bytes);
    for (size_t i = 0; i < count; ++i) {
      counters[i] = random.next();
      std::array<uint8_t, aes_block_bytes> start{};
      store_big64(start.data(), nonce);
      store_big64(&start[8], counters[i]);
      gcry_cipher_setctr(cipher, start.data(), start.size());
      gcry_cipher_encrypt(cipher, &expected[i * aes_block_bytes], aes_block_bytes, nullptr, 0);
    }
    gcry_cipher_close(cipher);
    std::vector<uint8_t> blocks(expected.size());
    aes128_ctr_blocks(key, nonce, counters, blocks);
    ASSERT_EQ(blocks, expected) << count << " blocks";
  }
}

ON_EVERY_TARGET(BatchTest);

}  // namespace
}  // namespace wagner

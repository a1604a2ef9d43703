#include "crypto/fsb_hash.hpp"

#include "base/text.hpp"
#include "crypto/fsb_compression.hpp"
#include "every_target.hpp"
#include "fsb_vectors.hpp"

namespace wagner {
namespace {

std::string fsb_hex(int variant, const std::string& message_hex) {
  FsbHash hash(variant);
  if (!message_hex.empty()) hash.update(*from_hex(message_hex));
  return to_hex(hash.digest());
}

std::vector<uint8_t> plain_final_state(const FsbMatrix& matrix, std::vector<uint8_t> message) {
  const size_t block_bytes = fsb_block_bytes(matrix.parameters());
  const uint64_t bits = 8 * message.size();
  message.push_back(0x80);
  while ((message.size() + 8) % block_bytes != 0) message.push_back(0);
  for (int shift = 56; shift >= 0; shift -= 8) message.push_back(bits >> shift);
  std::vector<uint8_t> state(matrix.parameters().r / 8);
  for (auto block = message.begin(); block != message.end(); block += block_bytes) {
    state = fsb_compress(matrix, {state, {block, block + block_bytes}});
  }
  return state;
}

using FsbHashTest = test::EveryTarget;

TEST_P(FsbHashTest, GivesTheCollisionOfTheThesis) {
  EXPECT_EQ(fsb_hex(48, "d810d0d1f9a5"), "3b5f861e2275");
  EXPECT_EQ(fsb_hex(48, "6e80310bfdc2"), "3b5f861e2275");
}

TEST_P(FsbHashTest, GivesThePublishedDigests) {
  SKIP_WITHOUT_VECTORS("fsb.json");
  const auto vectors = test::fsb_vectors();
  ASSERT_FALSE(vectors["digests"].empty());
  for (const auto& row : vectors["digests"]) {
    EXPECT_EQ(fsb_hex(row["variant"], row["message_hex"]), row["digest_hex"].get<std::string>())
        << row;
  }
}

TEST_P(FsbHashTest, AgreesWithThePlainCompressionHoweverTheMessageIsCut) {
  for (const int variant : fsb_variants) {
    const FsbMatrix matrix(*fsb_variant(variant));
    const size_t block_bytes = fsb_block_bytes(matrix.parameters());
    const FsbHash empty(variant);
    for (size_t bytes = 0; bytes <= 4 * block_bytes; bytes += bytes <= block_bytes ? 1 : 13) {
      const std::vector<uint8_t> message = random_bytes(bytes);
      FsbHash hash = empty;
      for (std::span rest(message); !rest.empty();) {
        const size_t piece = random.below(rest.size() + 1);
        hash.update(rest.first(piece));
        rest = rest.subspan(piece);
      }
      ASSERT_EQ(hash.final_state(), plain_final_state(matrix, message)) << variant << ' ' << bytes;
    }
  }
}

ON_EVERY_TARGET(FsbHashTest);

}  // namespace
}  // namespace wagner

// The function that all methods walk. A point is the end of a message, and its image is the start
// of that message's digest. Both are read as little-endian numbers.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "collide/collision_problem.hpp"
#include "crypto/blake2b_batch.hpp"
#include "crypto/fsb_batch.hpp"
#include "crypto/library_hash.hpp"
#include "crypto/sha256_batch.hpp"

namespace wagner {

using HashPoint = __uint128_t;

// The first `bits` bits of a digest, where each byte starts with its top bit.
HashPoint leading_bits_mask(int bits);

// Safe in several threads at once.
class TruncatedHash {
 public:
  static constexpr size_t most_lanes = 64;

  // Refuses more bits than can be searched.
  explicit TruncatedHash(CollisionProblem problem);

  const CollisionProblem& problem() const { return problem_; }

  // A point is any image or any 64-bit number. Walks can so start outside the set of images, and
  // collide even where a few bits happen to be permuted.
  std::vector<uint8_t> message(HashPoint point) const;

  // With libgcrypt, one message at a time.
  HashPoint image(HashPoint point) const;
  // Replaces up to most_lanes points with their images, in vectors where there is a kernel.
  void step(std::span<uint64_t> low_words, std::span<uint64_t> high_words) const;

 private:
  CollisionProblem problem_;
  HashPoint mask_;
  size_t point_bytes_;
  std::vector<uint8_t> start_;  // the prefix and its filler
  std::optional<PrefixedHash> library_;
  std::variant<std::monostate, FsbBatch, Sha256Batch, Blake2bBatch> batch_;
};

}  // namespace wagner

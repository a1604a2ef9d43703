// BLAKE2b (RFC 7693) of `prefix || index` for many indices, 8 at a time with AVX-512 and 4 with
// AVX2. The whole blocks of the prefix are hashed once.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "crypto/indexed_tail.hpp"

namespace wagner {

class Blake2bBatch {
 public:
  // Digests lie this far apart in the output. Bytes past `digest_bytes` mean nothing.
  static constexpr size_t stride_bytes = 64;

  // An index is little-endian in `index_bytes`, from 1 to 16, and must fit them. A personalization
  // has up to 16 bytes and is padded with zeros.
  Blake2bBatch(std::span<const uint8_t> prefix, size_t index_bytes, size_t digest_bytes = 64,
               std::span<const uint8_t> personalization = {});

  void hash(std::span<const uint64_t> indices, std::span<uint8_t> digests) const {
    hash_wide({indices, {}}, digests);
  }
  void hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const;

 private:
  std::array<uint64_t, 8> midstate_;
  uint64_t absorbed_bytes_;
  IndexedTail<uint64_t> tail_;
};

}  // namespace wagner

// SHA-256 (FIPS 180-4) of `prefix || index` for many indices, 16 at a time with AVX-512 and 8 with
// AVX2. The whole blocks of the prefix are hashed once.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "crypto/indexed_tail.hpp"

namespace wagner {

class Sha256Batch {
 public:
  // Digests lie this far apart in the output.
  static constexpr size_t stride_bytes = 32;

  // An index is little-endian in `index_bytes`, from 1 to 16, and must fit them.
  Sha256Batch(std::span<const uint8_t> prefix, size_t index_bytes);

  void hash(std::span<const uint64_t> indices, std::span<uint8_t> digests) const {
    hash_wide({indices, {}}, digests);
  }
  void hash_wide(const IndexBatch& indices, std::span<uint8_t> digests) const;

 private:
  std::array<uint32_t, 8> midstate_{};
  IndexedTail<uint32_t> tail_;
};

}  // namespace wagner

// The FSB hash function: its compression function in a Merkle-Damgard chain, then Whirlpool.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crypto/fsb_matrix.hpp"

namespace wagner {

// From "48", "fsb48" or "FSB-48".
std::optional<int> fsb_variant_named(const std::string& name);

// A copy is cheap, and goes on from the same point.
class FsbHash {
 public:
  // One of fsb_variants.
  explicit FsbHash(int variant);

  const FsbParameters& parameters() const { return fsb_variant_parameters[variant_index_]; }

  void update(std::span<const uint8_t> bytes);

  // Both describe the message so far.
  std::vector<uint8_t> digest() const;
  // The last chaining value, which Whirlpool hashes.
  std::vector<uint8_t> final_state() const;

 private:
  void compress(std::span<const uint8_t> blocks);

  size_t variant_index_;
  // Windows and the state are held back to front, as little-endian numbers. Column c * r + s is
  // then the low r bits of window c shifted right by s.
  std::shared_ptr<const std::vector<uint8_t>> windows_;
  std::vector<uint8_t> state_;
  std::vector<uint8_t> pending_;
  uint64_t message_bytes_ = 0;
};

}  // namespace wagner

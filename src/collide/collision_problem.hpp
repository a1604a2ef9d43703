// Two messages with a given start, whose digests agree on their first bits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/table.hpp"

namespace wagner {

// An FSB variant, or a hash of libgcrypt.
class NamedHash {
 public:
  // "fsb48", "sha256" and so on.
  static std::vector<std::string> names();
  // Letter case, hyphens and underscores do not count.
  static std::optional<NamedHash> find(const std::string& name);
  // One of fsb_variants.
  static NamedHash fsb(int variant);
  // What to tell a user who typed a name that find() does not know, after the key or option.
  static std::string complaint_about(const std::string& name);

  const std::string& name() const { return name_; }
  std::string title() const;
  std::optional<int> fsb_variant() const { return fsb_variant_; }
  int digest_bits() const { return digest_bits_; }

  std::vector<uint8_t> digest(std::span<const uint8_t> message) const;

  bool operator==(const NamedHash&) const = default;

 private:
  NamedHash(std::string name, std::optional<int> variant, int digest_bits)
      : name_(std::move(name)), fsb_variant_(variant), digest_bits_(digest_bits) {}

  std::string name_;
  std::optional<int> fsb_variant_;
  int digest_bits_;
};

struct CollisionProblem {
  static constexpr int default_bits = 48;
  // Wider collisions can be verified, but not searched for.
  static constexpr int most_searched_bits = 96;
  static constexpr size_t most_prefix_bytes = 1 << 20;

  NamedHash hash;
  int bits = default_bits;
  std::vector<uint8_t> prefix;

  // "the whole FSB48 hash" or "the first 40 of the 256 bits of the sha256 hash"
  std::string title() const;
  // The [problem] table that reads back as this.
  Json json() const;

  bool operator==(const CollisionProblem&) const = default;
};

CollisionProblem read_collision_problem(const Table& problem);

}  // namespace wagner

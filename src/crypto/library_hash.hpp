// The hash functions of libgcrypt.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct gcry_md_handle;

namespace wagner {

// Must come before any other use of libgcrypt. Later calls do nothing.
void start_libgcrypt();

// In lower case, and without hyphens, underscores or slashes.
std::string plain_hash_name(const std::string& name);

class LibraryHash {
 public:
  static constexpr size_t max_digest_bytes = 64;

  // "sha256", "blake2b", "md5" and so on.
  static std::vector<std::string> names();
  // Letter case, hyphens and underscores do not count: "SHA-256" is "sha256".
  static std::optional<LibraryHash> find(const std::string& name);

  const std::string& name() const { return name_; }
  size_t digest_bytes() const { return digest_bytes_; }

  std::vector<uint8_t> digest(std::span<const uint8_t> message) const;
  // Hashes the two pieces as one message, and fills digest_bytes().
  void digest(std::span<const uint8_t> first, std::span<const uint8_t> second,
              std::span<uint8_t> output) const;

 private:
  friend class PrefixedHash;

  LibraryHash(std::string name, int algorithm);

  std::string name_;
  int algorithm_;
  size_t digest_bytes_;
};

// Hashes messages with a common start. A long one is absorbed only once.
class PrefixedHash {
 public:
  PrefixedHash(LibraryHash hash, std::span<const uint8_t> prefix);

  // Safe in several threads at once.
  void digest(std::span<const uint8_t> suffix, std::span<uint8_t> output) const;

 private:
  LibraryHash hash_;
  std::vector<uint8_t> short_prefix_;
  std::shared_ptr<gcry_md_handle> after_long_prefix_;
};

}  // namespace wagner

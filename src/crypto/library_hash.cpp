#include "crypto/library_hash.hpp"

#include <gcrypt.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wagner {
namespace {

struct NamedAlgorithm {
  const char* name;
  int algorithm;
};

constexpr auto library_algorithms = std::to_array<NamedAlgorithm>({
    {"md4", GCRY_MD_MD4},
    {"md5", GCRY_MD_MD5},
    {"sha1", GCRY_MD_SHA1},
    {"sha224", GCRY_MD_SHA224},
    {"sha256", GCRY_MD_SHA256},
    {"sha384", GCRY_MD_SHA384},
    {"sha512", GCRY_MD_SHA512},
    {"sha512-224", GCRY_MD_SHA512_224},
    {"sha512-256", GCRY_MD_SHA512_256},
    {"sha3-224", GCRY_MD_SHA3_224},
    {"sha3-256", GCRY_MD_SHA3_256},
    {"sha3-384", GCRY_MD_SHA3_384},
    {"sha3-512", GCRY_MD_SHA3_512},
    {"blake2b", GCRY_MD_BLAKE2B_512},
    {"blake2b-256", GCRY_MD_BLAKE2B_256},
    {"blake2s", GCRY_MD_BLAKE2S_256},
    {"ripemd160", GCRY_MD_RMD160},
    {"whirlpool", GCRY_MD_WHIRLPOOL},
    {"tiger", GCRY_MD_TIGER1},
    {"sm3", GCRY_MD_SM3},
    {"streebog256", GCRY_MD_STRIBOG256},
    {"streebog512", GCRY_MD_STRIBOG512},
});

void check_library(gcry_error_t error, const std::string& name) {
  if (error != 0) fault("libgcrypt cannot compute {}: {}", name, gcry_strerror(error));
}

gcry_buffer_t as_buffer(std::span<const uint8_t> bytes) {
  return {.len = bytes.size(), .data = const_cast<uint8_t*>(bytes.data())};
}

}  // namespace

std::string plain_hash_name(const std::string& name) {
  std::string plain = lower_case(trim(name));
  std::erase_if(plain, [](char letter) { return letter == '-' || letter == '_' || letter == '/'; });
  return plain;
}

void start_libgcrypt() {
  [[maybe_unused]] static const bool started = [] {
    if (gcry_control(GCRYCTL_INITIALIZATION_FINISHED_P) != 0) return true;
    // Nothing here protects a secret, and a host in FIPS mode would withhold Whirlpool and MD5.
#if GCRYPT_VERSION_NUMBER >= 0x010a00
    gcry_control(GCRYCTL_NO_FIPS_MODE, 0);
#endif
    gcry_check_version(nullptr);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    return true;
  }();
}

std::vector<std::string> LibraryHash::names() {
  std::vector<std::string> names;
  names.reserve(library_algorithms.size());
  for (const NamedAlgorithm& entry : library_algorithms) names.emplace_back(entry.name);
  return names;
}

std::optional<LibraryHash> LibraryHash::find(const std::string& name) {
  for (const NamedAlgorithm& entry : library_algorithms) {
    if (plain_hash_name(entry.name) == plain_hash_name(name)) {
      return LibraryHash(entry.name, entry.algorithm);
    }
  }
  return std::nullopt;
}

LibraryHash::LibraryHash(std::string name, int algorithm)
    : name_(std::move(name)), algorithm_(algorithm) {
  start_libgcrypt();
  if (gcry_md_test_algo(algorithm) != 0) fault("this machine's libgcrypt does not offer {}", name_);
  digest_bytes_ = gcry_md_get_algo_dlen(algorithm);
}

std::vector<uint8_t> LibraryHash::digest(std::span<const uint8_t> message) const {
  std::vector<uint8_t> output(digest_bytes_);
  digest(message, {}, output);
  return output;
}

void LibraryHash::digest(std::span<const uint8_t> first, std::span<const uint8_t> second,
                         std::span<uint8_t> output) const {
  assert(output.size() >= digest_bytes_);
  const std::array pieces{as_buffer(first), as_buffer(second)};
  check_library(gcry_md_hash_buffers(algorithm_, 0, output.data(), pieces.data(), 2), name_);
}

PrefixedHash::PrefixedHash(LibraryHash hash, std::span<const uint8_t> prefix)
    : hash_(std::move(hash)) {
  // Copying a state costs about as much as hashing this much.
  constexpr size_t long_bytes = 128;
  if (prefix.size() < long_bytes) {
    short_prefix_.assign(prefix.begin(), prefix.end());
    return;
  }
  gcry_md_hd_t state = nullptr;
  check_library(gcry_md_open(&state, hash_.algorithm_, 0), hash_.name_);
  after_long_prefix_.reset(state, gcry_md_close);
  gcry_md_write(state, prefix.data(), prefix.size());
}

void PrefixedHash::digest(std::span<const uint8_t> suffix, std::span<uint8_t> output) const {
  if (!after_long_prefix_) return hash_.digest(short_prefix_, suffix, output);
  gcry_md_hd_t state = nullptr;
  check_library(gcry_md_copy(&state, after_long_prefix_.get()), hash_.name_);
  gcry_md_write(state, suffix.data(), suffix.size());
  std::copy_n(gcry_md_read(state, 0), hash_.digest_bytes_, output.begin());
  gcry_md_close(state);
}

}  // namespace wagner

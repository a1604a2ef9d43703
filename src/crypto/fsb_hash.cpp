#include "crypto/fsb_hash.hpp"

#include <algorithm>
#include <cassert>

#include "crypto/bytes.hpp"
#include "crypto/fsb_compression.hpp"
#include "crypto/library_hash.hpp"

namespace wagner {
namespace {

std::vector<uint8_t> reversed_windows(const FsbParameters& parameters) {
  constexpr size_t overread_bytes = 128;
  const FsbMatrix matrix(parameters);
  const size_t window_bytes = matrix.window(0).size();
  const uint64_t circulants = parameters.n / parameters.r;
  std::vector<uint8_t> windows(circulants * window_bytes + overread_bytes);
  for (uint64_t circulant = 0; circulant < circulants; ++circulant) {
    std::ranges::reverse_copy(matrix.window(circulant), &windows[circulant * window_bytes]);
  }
  return windows;
}

}  // namespace

std::optional<int> fsb_variant_named(const std::string& name) {
  const std::string plain = plain_hash_name(name);
  for (const int variant : fsb_variants) {
    if (plain.substr(plain.starts_with("fsb") ? 3 : 0) == std::to_string(variant)) return variant;
  }
  return std::nullopt;
}

FsbHash::FsbHash(int variant)
    : variant_index_(std::ranges::find(fsb_variants, variant) - fsb_variants.begin()) {
  assert(variant_index_ < fsb_variants.size());
  windows_ = std::make_shared<const std::vector<uint8_t>>(reversed_windows(parameters()));
  state_.resize(parameters().r / 8);
}

void FsbHash::update(std::span<const uint8_t> bytes) {
  message_bytes_ += bytes.size();
  const size_t block_bytes = fsb_block_bytes(parameters());
  if (!pending_.empty()) {
    const auto filling = bytes.first(std::min(bytes.size(), block_bytes - pending_.size()));
    pending_.insert(pending_.end(), filling.begin(), filling.end());
    if (pending_.size() < block_bytes) return;
    compress(pending_);
    bytes = bytes.subspan(filling.size());
  }
  const auto rest = bytes.last(bytes.size() % block_bytes);
  compress(bytes.first(bytes.size() - rest.size()));
  pending_.assign(rest.begin(), rest.end());
}

std::vector<uint8_t> FsbHash::final_state() const {
  const size_t block_bytes = fsb_block_bytes(parameters());
  std::vector<uint8_t> padding((pending_.size() + 9 > block_bytes ? 2 : 1) * block_bytes -
                               pending_.size());
  padding[0] = 0x80;
  store_big64(&padding[padding.size() - 8], 8 * message_bytes_);
  FsbHash padded = *this;
  padded.update(padding);
  return {padded.state_.rbegin(), padded.state_.rend()};
}

std::vector<uint8_t> FsbHash::digest() const {
  static const LibraryHash whirlpool = *LibraryHash::find("whirlpool");
  std::vector<uint8_t> digest = whirlpool.digest(final_state());
  digest.resize(fsb_variants[variant_index_] / 8);
  return digest;
}

}  // namespace wagner

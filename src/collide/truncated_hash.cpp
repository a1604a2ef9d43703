#include "collide/truncated_hash.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"

namespace wagner {
namespace {

// Vectors with fewer lanes in use are slower than libgcrypt.
constexpr size_t least_vector_lanes = 4;

std::span<const uint8_t> bytes_of(const HashPoint& point, size_t count) {
  return {reinterpret_cast<const uint8_t*>(&point), count};
}

}  // namespace

HashPoint leading_bits_mask(int bits) {
  const HashPoint whole_bytes = (HashPoint{1} << (bits / 8 * 8)) - 1;
  return whole_bytes | static_cast<HashPoint>(0xff00 >> (bits % 8) & 0xff) << (bits / 8 * 8);
}

TruncatedHash::TruncatedHash(CollisionProblem problem)
    : problem_(std::move(problem)),
      point_bytes_(std::max(8, (problem_.bits + 7) / 8)),
      start_(problem_.prefix) {
  if (problem_.bits > CollisionProblem::most_searched_bits) {
    refuse("a collision on {} is out of reach; ask for {} bits or fewer", problem_.title(),
           CollisionProblem::most_searched_bits);
  }
  mask_ = leading_bits_mask(problem_.bits);
  const NamedHash& hash = problem_.hash;
  if (const auto variant = hash.fsb_variant()) {
    start_.resize(start_.size() + FsbBatch::filler_bytes(*variant, start_.size(), point_bytes_));
    batch_.emplace<FsbBatch>(*variant, start_, point_bytes_);
    return;
  }
  library_.emplace(*LibraryHash::find(hash.name()), start_);
  if (hash.name() == "sha256") batch_.emplace<Sha256Batch>(start_, point_bytes_);
  if (hash.name().starts_with("blake2b")) {
    batch_.emplace<Blake2bBatch>(start_, point_bytes_, hash.digest_bits() / 8);
  }
}

std::vector<uint8_t> TruncatedHash::message(HashPoint point) const {
  std::vector<uint8_t> bytes = start_;
  for (const uint8_t byte : bytes_of(point, point_bytes_)) bytes.push_back(byte);
  return bytes;
}

HashPoint TruncatedHash::image(HashPoint point) const {
  uint8_t digest[LibraryHash::max_digest_bytes];
  if (library_) {
    library_->digest(bytes_of(point, point_bytes_), digest);
  } else {
    std::get<FsbBatch>(batch_).hash_one(point, digest);
  }
  return load_little<HashPoint>(digest) & mask_;
}

void TruncatedHash::step(std::span<uint64_t> low_words, std::span<uint64_t> high_words) const {
  const size_t lanes = low_words.size();
  assert(lanes <= most_lanes && high_words.size() == lanes);
  const auto put = [&](size_t lane, HashPoint point) {
    low_words[lane] = static_cast<uint64_t>(point);
    high_words[lane] = static_cast<uint64_t>(point >> 64);
  };
  const auto step_with = [&]<typename Batch>(const Batch& batch) {
    if constexpr (!std::is_same_v<Batch, std::monostate>) {
      if (lanes >= least_vector_lanes) {
        uint8_t digests[most_lanes * Batch::stride_bytes];
        batch.hash_wide({low_words, high_words}, digests);
        for (size_t lane = 0; lane < lanes; ++lane) {
          put(lane, load_little<HashPoint>(digests + lane * Batch::stride_bytes) & mask_);
        }
        return;
      }
    }
    for (size_t lane = 0; lane < lanes; ++lane) {
      put(lane, image(HashPoint{high_words[lane]} << 64 | low_words[lane]));
    }
  };
  std::visit(step_with, batch_);
}

}  // namespace wagner

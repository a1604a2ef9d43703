#include "crypto/fsb_matrix.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "crypto/bytes.hpp"
#include "crypto/pi_stream.hpp"

namespace wagner {
namespace {

// Only a prime has an element of order modulus - 1.
bool two_has_full_order(int64_t modulus) {
  int64_t power = 2;
  int64_t order = 1;
  for (; power != 1; ++order) power = 2 * power % modulus;
  return order == modulus - 1;
}

uint64_t circulant_count(const FsbParameters& parameters) {
  return parameters.n / parameters.r + (parameters.n % parameters.r != 0 ? 1 : 0);
}

uint64_t circulant_stride_bytes(const FsbParameters& parameters) {
  return parameters.p / 8 + 1;
}

// The 64 bits from bit `shift` < 8 of `bytes` on.
uint64_t shifted_word(const uint8_t* bytes, unsigned shift) {
  return load_big64(bytes) << shift | bytes[8] >> (8 - shift);
}

// ORs `count` bits into `target`. Both buffers have 9 spare bytes at their end.
void copy_bit_range(const uint8_t* source, uint64_t from, uint8_t* target, uint64_t to,
                    uint64_t count) {
  constexpr uint64_t chunk_bits = 56;
  for (uint64_t done = 0; done < count; done += chunk_bits) {
    const uint64_t mask = ~uint64_t{0} << (64 - std::min(chunk_bits, count - done));
    const uint64_t bits = shifted_word(source + (from + done) / 8, (from + done) % 8) & mask;
    uint8_t* place = target + (to + done) / 8;
    store_big64(place, load_big64(place) | bits >> ((to + done) % 8));
  }
}

}  // namespace

std::optional<FsbParameters> fsb_variant(int variant) {
  const auto* found = std::ranges::find(fsb_variants, variant);
  if (found == fsb_variants.end()) return std::nullopt;
  return fsb_variant_parameters[found - fsb_variants.begin()];
}

std::optional<int> fsb_variant_of(const FsbParameters& parameters) {
  const auto* found = std::ranges::find(fsb_variant_parameters, parameters);
  if (found == fsb_variant_parameters.end()) return std::nullopt;
  return fsb_variants[found - fsb_variant_parameters.begin()];
}

int default_fsb_prime(int r) {
  int candidate = std::max(3, (r + 1) | 1);
  while (!two_has_full_order(candidate)) candidate += 2;
  return candidate;
}

uint64_t fsb_stream_bytes(const FsbParameters& parameters) {
  uint64_t bytes = 0;
  const bool overflow = __builtin_mul_overflow(circulant_count(parameters),
                                               circulant_stride_bytes(parameters), &bytes);
  return overflow ? std::numeric_limits<uint64_t>::max() : bytes;
}

FsbMatrix::FsbMatrix(const FsbParameters& parameters)
    : parameters_(parameters), window_bytes_((2 * parameters.r + 7) / 8) {
  assert(parameters.p >= parameters.r && fsb_stream_bytes(parameters) <= max_pi_stream_bytes);
  constexpr size_t spare_bytes = 16;
  std::vector<uint8_t> stream = pi_stream(fsb_stream_bytes(parameters));
  stream.resize(stream.size() + spare_bytes);
  const uint64_t circulants = circulant_count(parameters);
  windows_.resize(circulants * window_bytes_ + spare_bytes);
  for (uint64_t circulant = 0; circulant < circulants; ++circulant) {
    const uint8_t* source = &stream[circulant * circulant_stride_bytes(parameters)];
    uint8_t* target = &windows_[circulant * window_bytes_];
    copy_bit_range(source, parameters.p - parameters.r, target, 0, parameters.r);
    copy_bit_range(source, 0, target, parameters.r, parameters.r);
  }
}

void FsbMatrix::column(uint64_t index, std::span<uint8_t> bytes) const {
  const uint64_t rows = parameters_.r;
  assert(index < parameters_.n && bytes.size() >= (rows + 7) / 8);
  const uint64_t first_bit = rows - index % rows;
  const uint8_t* source = window(index / rows).data() + first_bit / 8;
  const unsigned shift = first_bit % 8;
  size_t done = 0;
  for (; 8 * done + 64 <= rows; done += 8) {
    store_big64(&bytes[done], shifted_word(source + done, shift));
  }
  if (8 * done == rows) return;
  uint64_t last = shifted_word(source + done, shift) & ~(~uint64_t{0} >> (rows % 64));
  for (; 8 * done < rows; ++done, last <<= 8) bytes[done] = last >> 56;
}

}  // namespace wagner

// FSB's quasi-cyclic parity-check matrix, for the six variants and for any other size.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace wagner {

// n columns in w blocks, r rows, and circulants of p >= r bits.
struct FsbParameters {
  uint64_t n;
  int w, r, p;

  bool operator==(const FsbParameters&) const = default;
};

// A variant is named for the bits of its digest.
constexpr std::array<int, 6> fsb_variants{48, 160, 224, 256, 384, 512};
constexpr std::array<FsbParameters, fsb_variants.size()> fsb_variant_parameters{{
    {3 << 17, 24, 192, 197},
    {5 << 18, 80, 640, 653},
    {7 << 18, 112, 896, 907},
    {1 << 21, 128, 1024, 1061},
    {23 << 16, 184, 1472, 1483},
    {31 << 16, 248, 1984, 1987},
}};

std::optional<FsbParameters> fsb_variant(int variant);
std::optional<int> fsb_variant_of(const FsbParameters& parameters);

// The smallest prime above r with 2 as a primitive root.
int default_fsb_prime(int r);

// How much of the pi stream the matrix is made from. Callers refuse more than the limit, which is
// 33 million digits.
uint64_t fsb_stream_bytes(const FsbParameters& parameters);
constexpr uint64_t max_pi_stream_bytes = uint64_t{1} << 22;

class FsbMatrix {
 public:
  explicit FsbMatrix(const FsbParameters& parameters);

  const FsbParameters& parameters() const { return parameters_; }

  // Fills ceil(r / 8) bytes. The first row is the top bit of byte 0, and unused low bits are zero.
  void column(uint64_t index, std::span<uint8_t> bytes) const;

  // A circulant's last r bits and then its first r, followed by at least 8 more readable bytes.
  // Column c * r + s is the r bits of window c from bit r - s on.
  std::span<const uint8_t> window(uint64_t circulant) const {
    return {&windows_[circulant * window_bytes_], window_bytes_};
  }

 private:
  FsbParameters parameters_;
  size_t window_bytes_;
  std::vector<uint8_t> windows_;
};

}  // namespace wagner

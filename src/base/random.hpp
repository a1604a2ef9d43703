// Seeded randomness. Stored runs depend on these exact streams, so they never change.
#pragma once

#include <cstdint>

namespace wagner {

// The finalizer of SplitMix64, a bijection.
constexpr uint64_t mix(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

class Random {
 public:
  // Different streams of one seed are independent.
  constexpr explicit Random(uint64_t seed, uint64_t stream = 0)
      : state_(mix(mix(seed + golden_ratio) + stream)) {}

  constexpr uint64_t next() { return mix(state_ += golden_ratio); }
  constexpr uint64_t below(uint64_t limit) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * limit) >> 64);
  }

 private:
  static constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t state_;
};

}  // namespace wagner

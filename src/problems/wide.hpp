// An unsigned number wide enough for any value. It serves constants and checks, never hot loops.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace wagner {

constexpr int max_value_bits = 2048;

constexpr size_t words_for(int bits) {
  return (static_cast<size_t>(bits) + 63) / 64;
}
constexpr uint64_t low_mask(int bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

// Arithmetic wraps round.
struct Wide {
  // One word more than a value has, for the filter of a linearized problem.
  static constexpr size_t size = words_for(max_value_bits) + 1;

  static Wide of(std::span<const uint64_t> low_words_first);
  static Wide of(uint64_t word) { return {{word}}; }
  static Wide of_big_endian(std::span<const uint8_t> bytes);

  bool bit(int index) const { return (words[index / 64] >> (index % 64) & 1) != 0; }
  void flip(int index) { words[index / 64] ^= uint64_t{1} << (index % 64); }
  // The 64 bits from `first` on.
  uint64_t window(int first) const;
  int bit_width() const;
  bool is_zero() const { return *this == Wide{}; }
  Wide low(int bits) const;
  // With as many digits as `bits` need.
  std::string hex(int bits) const;

  Wide operator^(const Wide& other) const;
  Wide operator+(const Wide& other) const;
  Wide operator-(const Wide& other) const;
  Wide operator<<(int bits) const;
  Wide operator>>(int bits) const;
  bool operator==(const Wide&) const = default;
  bool operator<(const Wide& other) const;

  std::array<uint64_t, size> words{};
};

// The 64 bits from `first` on, with zeros past the end.
uint64_t bit_window(std::span<const uint64_t> words, size_t first);

enum class HexFault { none, not_hex, too_wide };

// Digits in either case, with or without "0x" and leading zeros. Fills words_for(bits) words.
HexFault parse_hex(std::string_view text, int bits, uint64_t* words);

}  // namespace wagner

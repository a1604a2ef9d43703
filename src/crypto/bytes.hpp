// Words at any address, in either byte order.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace wagner {

static_assert(std::endian::native == std::endian::little, "the kernels assume little-endian words");

template <typename Word>
Word load_little(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <typename Word>
void store_little(uint8_t* bytes, Word word) {
  std::memcpy(bytes, &word, sizeof word);
}

inline uint64_t load_big64(const uint8_t* bytes) {
  return __builtin_bswap64(load_little<uint64_t>(bytes));
}

inline void store_big64(uint8_t* bytes, uint64_t word) {
  store_little(bytes, __builtin_bswap64(word));
}

}  // namespace wagner

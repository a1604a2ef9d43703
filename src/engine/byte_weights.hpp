#pragma once

#include <cstdint>

namespace wagner {

// Nonzero if a byte of the word has more than `max_weight` ones. `Word` may be a vector.
template <typename Word>
[[gnu::always_inline]] inline void find_heavy_bytes(Word& word, int max_weight) {
  constexpr uint64_t ones = 0x0101010101010101;
  word -= word >> 1 & 0x55 * ones;
  word = (word & 0x33 * ones) + (word >> 2 & 0x33 * ones);
  word = (word + (word >> 4)) & 0x0f * ones;
  word = (word + static_cast<uint64_t>(15 - max_weight) * ones) & 0x10 * ones;
}

[[gnu::always_inline]] inline bool is_light(uint64_t word, int max_weight) {
  find_heavy_bytes(word, max_weight);
  return word == 0;
}

}  // namespace wagner

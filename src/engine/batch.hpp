// How kernels see entries: as packed rows where they rest, and as columns while they are worked on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace wagner {

constexpr size_t batch_entries = 512;

// Kernels move whole words, so this many bytes after the last row must be theirs to touch.
constexpr size_t overrun_bytes = 16;

inline uint64_t load_word(const std::byte* at) {
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

inline void store_word(std::byte* at, uint64_t word) {
  std::memcpy(at, &word, sizeof word);
}

// Entries at any stride, whose words may also lie in separate arrays.
struct Rows {
  const std::byte* base = nullptr;
  size_t stride = 0;
  size_t word_stride = 8;

  static Rows of_columns(const uint64_t* words, size_t column_entries) {
    return {reinterpret_cast<const std::byte*>(words), 8, 8 * column_entries};
  }
  uint64_t word(size_t row, size_t index = 0) const {
    return load_word(base + row * stride + index * word_stride);
  }
  Rows from_row(size_t row) const { return {base + row * stride, stride, word_stride}; }
  Rows from_word(size_t index) const { return {base + index * word_stride, stride, word_stride}; }
};

// One array for each word of a batch.
struct Columns {
  // Not a multiple of a page, or all columns would share the same cache sets.
  static constexpr size_t stride = batch_entries + 24;

  uint64_t* operator[](size_t word) const { return base + word * stride; }
  Columns from(size_t word) const { return {(*this)[word]}; }
  Rows rows() const { return Rows::of_columns(base, stride); }

  uint64_t* base = nullptr;
};

class Batch {
 public:
  explicit Batch(size_t words) : words_((words + 1) * Columns::stride) {}
  Columns columns() { return {words_.data()}; }

 private:
  std::vector<uint64_t> words_;
};

// A row of the left input in the upper half, and a row of the right input in the lower.
using Pair = uint64_t;
inline uint32_t left_of(Pair pair) {
  return static_cast<uint32_t>(pair >> 32);
}
inline uint32_t right_of(Pair pair) {
  return static_cast<uint32_t>(pair);
}
inline Pair pair_of(uint64_t left, uint32_t right) {
  return left << 32 | right;
}

// Calls `kernel` with a narrow width as a constant, and with any other as a number. It is
// inlined so that the captures stay in registers: in memory, every store of a row might change
// them.
template <typename Kernel>
[[gnu::always_inline]] inline void with_width(size_t words, Kernel kernel) {
  switch (words) {
    case 1:
      return kernel(std::integral_constant<size_t, 1>());
    case 2:
      return kernel(std::integral_constant<size_t, 2>());
    case 3:
      return kernel(std::integral_constant<size_t, 3>());
    case 4:
      return kernel(std::integral_constant<size_t, 4>());
    default:
      return kernel(words);
  }
}

// Writes a batch as rows of `stride` bytes, in order.
inline void write_rows(Columns entries, size_t count, std::byte* rows, size_t stride) {
  if (stride == 8) {
    std::memcpy(rows, entries[0], 8 * count);
    return;
  }
  with_width((stride + 7) / 8, [=](auto words) {
    for (size_t at = 0; at < count; ++at) {
      for (size_t word = 0; word < words; ++word)
        store_word(rows + at * stride + 8 * word, entries[word][at]);
    }
  });
}

}  // namespace wagner

#include "engine/block_tables.hpp"

#include <algorithm>
#include <numeric>

#include "plan/geometry.hpp"

namespace wagner {

bool BlockTables::has_table(size_t block) const {
  return problem_.shape().blocks[block].size <= max_tabulated_block;
}

const uint64_t* BlockTables::window(size_t block, int first_bit) {
  const std::lock_guard lock(mutex_);
  std::vector<uint64_t>& window = windows_[{block, first_bit}];
  if (!window.empty()) return window.data();
  const size_t size = problem_.shape().blocks[block].size;
  const size_t words = words_for(problem_.shape().bits);
  std::vector<uint64_t>& values = values_[block];
  if (values.empty()) {
    std::vector<uint64_t> indices(size);
    std::iota(indices.begin(), indices.end(), 0);
    values.resize(size * words);
    problem_.values(instance_, block, indices, values.data());
  }
  window.resize(size);
  for (size_t index = 0; index < size; ++index)
    window[index] = bit_window({&values[index * words], words}, first_bit);
  return window.data();
}

const uint32_t* BlockTables::narrow_window(size_t block, int first_bit) {
  const uint64_t* wide = window(block, first_bit);
  const std::lock_guard lock(mutex_);
  std::vector<uint32_t>& narrow = narrow_windows_[{block, first_bit}];
  if (narrow.empty()) narrow.assign(wide, wide + problem_.shape().blocks[block].size);
  return narrow.data();
}

void BlockTables::compute(size_t block, std::span<const uint64_t> indices, size_t words,
                          Columns out) const {
  const size_t width = words_for(problem_.shape().bits);
  thread_local std::vector<uint64_t> values;
  values.resize(batch_entries * width);
  problem_.values(instance_, block, indices, values.data());
  const uint64_t* computed = values.data();
  with_width(width, [=, count = indices.size()](auto stride) {
    for (size_t word = 0; word < std::min(words, width); ++word) {
      uint64_t* __restrict column = out[word];
      for (size_t at = 0; at < count; ++at) column[at] = computed[at * stride + word];
    }
  });
  for (size_t word = width; word < words; ++word) std::fill_n(out[word], indices.size(), 0);
}

}  // namespace wagner

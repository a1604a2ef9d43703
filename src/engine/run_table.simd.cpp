#include "engine/run_table.hpp"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/run_table.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

using Four = uint64_t __attribute__((vector_size(32)));

template <typename Words>
HWY_INLINE bool meet_words(Rows table, RunTable::Index index, Words words, Rows others,
                           size_t count, uint64_t flip, Columns sums, const RunTable::Sink& sink) {
  size_t filled = 0;
  for (size_t row = 0; row < count; ++row) {
    const uint64_t key = (load_word(others.base + 8 * row) ^ flip) & index.mask;
    size_t at = index.starts[key];
    const size_t end = index.starts[key + 1];
    do {
      for (size_t word = 1; word <= words; ++word) {
        Four four;
        std::memcpy(&four, table.from_word(word).base + 8 * at, sizeof four);
        four ^= load_word(others.from_word(word).base + 8 * row);
        std::memcpy(sums[word - 1] + filled, &four, sizeof four);
      }
      filled += std::min<size_t>(end - at, 4);
      if (HWY_UNLIKELY(filled > batch_entries - 4)) {
        if (!sink(filled)) return false;
        filled = 0;
      }
    } while (HWY_UNLIKELY((at += 4) < end));
  }
  return filled == 0 || sink(filled);
}

bool meet_runs(Rows table, RunTable::Index index, size_t words, Rows others, size_t count,
               uint64_t flip, Columns sums, const RunTable::Sink& sink) {
  return words == 1 ? meet_words(table, index, std::integral_constant<size_t, 1>(), others, count,
                                 flip, sums, sink)
                    : meet_words(table, index, words, others, count, flip, sums, sink);
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(meet_runs);

RunTable::RunTable(MemoryBudget& budget, Rows rows, size_t count, size_t words, int key_bits)
    : columns_(budget), starts_(budget), words_(words) {
  const uint64_t mask = (uint64_t{1} << key_bits) - 1;
  // Placing a row moves its key's start on, to where the next key's belongs.
  auto* starts = starts_.room_for<uint32_t>(mask + 3);
  std::fill_n(starts, mask + 3, 0);
  for (size_t row = 0; row < count; ++row) ++starts[(rows.word(row) & mask) + 2];
  std::partial_sum(starts, starts + mask + 3, starts);
  auto* columns = columns_.room_for<uint64_t>((1 + words) * count);
  for (size_t row = 0; row < count; ++row) {
    const size_t at = starts[(rows.word(row) & mask) + 1]++;
    for (size_t word = 0; word <= words; ++word) columns[word * count + at] = rows.word(row, word);
  }
  rows_ = Rows::of_columns(columns, count);
  index_ = {starts, mask};
}

bool RunTable::meet(Rows others, size_t count, uint64_t flip, Columns sums,
                    const Sink& sink) const {
  return HWY_DYNAMIC_DISPATCH(meet_runs)(rows_, index_, words_, others, count, flip, sums, sink);
}

}  // namespace wagner
#endif

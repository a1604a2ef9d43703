#include "engine/gather.hpp"

#include "engine/column_kernels.hpp"
#include "problems/wide.hpp"

namespace wagner {
namespace {

template <uint32_t (*row_of)(Pair)>
void gather_side(std::span<const Pair> pairs, Rows rows, size_t width, Columns out) {
  with_width(width, [=](auto words) {
    for (size_t at = 0; at < pairs.size(); ++at) {
      const Rows row = rows.from_row(row_of(pairs[at]));
      for (size_t word = 0; word < words; ++word) out[word][at] = row.word(0, word);
    }
  });
}

}  // namespace

void gather_left(std::span<const Pair> pairs, Rows rows, size_t words, Columns out) {
  if (words > 0) gather_side<left_of>(pairs, rows, words, out);
}

void gather_right(std::span<const Pair> pairs, Rows rows, size_t words, Columns out) {
  if (words > 0) gather_side<right_of>(pairs, rows, words, out);
}

void gather_difference(Group group, std::span<const Pair> pairs, Rows left, Rows right,
                       size_t width, Columns out, Columns scratch) {
  if (group == Group::addition) {
    gather_left(pairs, left, width, out);
    gather_right(pairs, right, width, scratch);
    accumulate(group, true, scratch, width, pairs.size(), out);
    return;
  }
  with_width(width, [=](auto words) {
    for (size_t at = 0; at < pairs.size(); ++at) {
      const Rows first = left.from_row(left_of(pairs[at]));
      const Rows second = right.from_row(right_of(pairs[at]));
      for (size_t word = 0; word < words; ++word)
        out[word][at] = first.word(0, word) ^ second.word(0, word);
    }
  });
}

void keep_entries(std::span<const uint32_t> kept, size_t words, Columns entries) {
  for (size_t word = 0; word < words; ++word) {
    uint64_t* column = entries[word];
    for (size_t at = 0; at < kept.size(); ++at) column[at] = column[kept[at]];
  }
}

uint64_t field_of(Rows rows, size_t row, size_t first, int bits) {
  if (bits == 0) return 0;
  const size_t shift = first % 64;
  uint64_t field = rows.word(row, first / 64) >> shift;
  if (shift + bits > 64) field |= rows.word(row, first / 64 + 1) << (64 - shift);
  return field & low_mask(bits);
}

}  // namespace wagner

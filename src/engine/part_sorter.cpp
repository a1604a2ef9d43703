#include "engine/part_sorter.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace wagner {
namespace {

// Chunks lie anywhere, so the processor cannot guess the next one.
void prefetch_next(PartSorter::Pieces pieces, size_t piece) {
  if (piece + 1 == pieces.size()) return;
  for (size_t line = 0; line < 8; ++line) __builtin_prefetch(pieces[piece + 1].rows + 64 * line);
}

// Calls `visit` with the rows, their number and the number of those before them.
template <typename Visit>
void for_batches(PartSorter::Pieces pieces, size_t entry_bytes, Visit&& visit) {
  size_t before = 0;
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    prefetch_next(pieces, piece);
    for (size_t first = 0; first < pieces[piece].count; first += batch_entries) {
      const size_t count = std::min(batch_entries, pieces[piece].count - first);
      visit(Rows{pieces[piece].rows + first * entry_bytes, entry_bytes}, count, before);
      before += count;
    }
  }
}

}  // namespace

size_t count_rows(PartSorter::Pieces pieces) {
  size_t count = 0;
  for (const auto& piece : pieces) count += piece.count;
  if (count > INT32_MAX) throw Skew("has a part of over 2^31 entries");
  return count;
}

Rows PartSorter::concatenate(Pieces pieces, size_t entry_bytes) {
  std::byte* const rows = rows_.room_for(count_rows(pieces) * entry_bytes);
  std::byte* end = rows;
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    prefetch_next(pieces, piece);
    end = std::copy_n(pieces[piece].rows, pieces[piece].count * entry_bytes, end);
  }
  return {rows, entry_bytes};
}

void PartSorter::split(Pieces pieces, size_t entry_bytes, int bucket_bits, const KeySource& keys,
                       SortedPart& sorted) {
  const size_t total = count_rows(pieces);
  const uint64_t mask = (uint64_t{1} << bucket_bits) - 1;
  auto* const digits = digits_.room_for<uint16_t>(keys ? total : 0);
  next_.assign(mask + 2, 0);
  uint32_t* const next = next_.data();
  for_batches(pieces, entry_bytes, [&](Rows rows, size_t count, size_t before) {
    std::array<uint64_t, batch_entries> computed;
    if (keys) {
      keys(rows, count, computed.data());
      for (size_t row = 0; row < count; ++row)
        digits[before + row] = static_cast<uint16_t>(computed[row] & mask);
      rows = Rows::of_columns(computed.data(), 0);
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < count; ++row) ++next[(rows.word(row) & mask) + 1];
  });
  std::partial_sum(next_.begin(), next_.end(), next_.begin());
  sorted.starts = next_;

  // Sorted rows are whole words, so that writing one never touches the next bucket.
  const size_t width = (entry_bytes + 7) / 8;
  auto* const out = rows_.room_for<uint64_t>(total * width);
  sorted.rows = {reinterpret_cast<const std::byte*>(out), 8 * width};
  const auto scatter = [&](auto bucket_of) {
    with_width(width, [&](auto words) {
      for_batches(pieces, entry_bytes, [=](Rows rows, size_t count, size_t before) {
        const std::byte* from = rows.base;
#pragma GCC unroll 2
        for (size_t row = 0; row < count; ++row, from += rows.stride) {
          uint64_t* to = out + next[bucket_of(from, before + row)]++ * size_t{words};
          for (size_t word = 0; word < words; ++word) to[word] = load_word(from + 8 * word);
          __builtin_prefetch(to + 8 + words, 1);
        }
      });
    });
  };
  if (keys) {
    scatter([digits](const std::byte*, size_t row) { return digits[row]; });
  } else {
    scatter([mask](const std::byte* from, size_t) { return load_word(from) & mask; });
  }
}

void write_back(const SortedPart& sorted, PartSorter::Pieces pieces, size_t entry_bytes) {
  Rows from = sorted.rows;
  for (const auto& piece : pieces) {
    with_width((entry_bytes + 7) / 8, [=](auto words) {
      for (size_t row = 0; row < piece.count; ++row) {
        for (size_t word = 0; word < words; ++word) {
          store_word(piece.rows + row * entry_bytes + 8 * word, from.word(row, word));
        }
      }
    });
    from = from.from_row(piece.count);
  }
}

}  // namespace wagner

// Plain loops, which the compiler vectorizes for each target.
#include "engine/column_kernels.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "engine/byte_weights.hpp"
#include "problems/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/column_kernels.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

template <bool straddles, bool is_first>
void move_field(const Packer::Move& move, const uint64_t* HWY_RESTRICT from, size_t count,
                uint64_t* HWY_RESTRICT to) {
  const uint64_t mask = move.mask;
  const int down = move.from_shift;
  const int up = move.to_shift;
#pragma GCC unroll 4
  for (size_t at = 0; at < count; ++at) {
    uint64_t field = from[at] >> down;
    if constexpr (straddles) field |= from[at + Columns::stride] << (64 - down);
    to[at] = (is_first ? 0 : to[at]) | (field & mask) << up;
  }
}

void move_fields(std::span<const Packer::Move> moves, Columns from, size_t count, Columns to) {
  for (const Packer::Move& move : moves) {
    const auto kernel = move.straddles
                            ? (move.is_first ? move_field<true, true> : move_field<true, false>)
                            : (move.is_first ? move_field<false, true> : move_field<false, false>);
    kernel(move, from[move.from_word], count, to[move.to_word]);
  }
}

// `term(word, at)` gives the addend. A difference adds the complement and one.
template <typename Term>
HWY_INLINE void add_terms(Group group, bool subtract, size_t words, size_t count, Columns sums,
                          Term term) {
  if (group == Group::exclusive_or) {
    for (size_t word = 0; word < words; ++word) {
      uint64_t* HWY_RESTRICT sum = sums[word];
      for (size_t at = 0; at < count; ++at) sum[at] ^= term(word, at);
    }
    return;
  }
  std::array<uint64_t, batch_entries> carries;
  std::fill_n(carries.begin(), count, subtract ? 1 : 0);
  const uint64_t flip = subtract ? ~uint64_t{0} : 0;
  for (size_t word = 0; word < words; ++word) {
    uint64_t* HWY_RESTRICT sum = sums[word];
    for (size_t at = 0; at < count; ++at) {
      const uint64_t addend = term(word, at) ^ flip;
      const uint64_t total = sum[at] + addend + carries[at];
      carries[at] = ((sum[at] & addend) | ((sum[at] | addend) & ~total)) >> 63;
      sum[at] = total;
    }
  }
}

void add_columns(Group group, bool subtract, Columns terms, size_t words, size_t count,
                 Columns sums) {
  add_terms(group, subtract, words, count, sums,
            [terms](size_t word, size_t at) { return terms[word][at]; });
}

void add_one_value(Group group, std::span<const uint64_t> constant, size_t count, Columns sums) {
  add_terms(group, false, constant.size(), count, sums,
            [constant](size_t word, size_t) { return constant[word]; });
}

uint64_t sum_mixes(const uint64_t* keys, size_t count, uint64_t mask) {
  // Products of 32 bits are cheap in every vector unit.
  uint64_t sum = 0;
  for (size_t at = 0; at < count; ++at) {
    const uint32_t spread = (static_cast<uint32_t>(keys[at] & mask) + 1) * 0x9e3779b1;
    sum += (spread ^ spread >> 15) * 0x85ebca6b;
  }
  return sum;
}

bool find_zero(Columns values, int bits, size_t count) {
  // The first word nearly always settles it.
  const uint64_t mask = low_mask(bits);
  uint64_t zeros = 0;
  for (size_t at = 0; at < count; ++at) zeros += (values[0][at] & mask) == 0 ? 1 : 0;
  return zeros != 0;
}

size_t find_light(const uint64_t* words, size_t count, int max_weight, uint32_t* selected) {
  uint64_t found = 0;
  for (size_t at = 0; at < count; ++at) found += is_light(words[at], max_weight) ? 1 : 0;
  for (uint32_t at = 0, listed = 0; listed < found; ++at) {
    if (is_light(words[at], max_weight)) selected[listed++] = at;
  }
  return found;
}

template <typename Entry, size_t fields>
void look_up(const Lookup* lookups, Rows rows, size_t count, uint64_t* HWY_RESTRICT sums) {
  std::array<Lookup, fields> own;
  std::copy_n(lookups, fields, own.begin());
  const std::byte* row = rows.base;
  for (size_t at = 0; at < count; ++at, row += rows.stride) {
    uint64_t sum = sums[at];
    for (const Lookup& field : own) {
      sum ^= static_cast<const Entry*>(
          field.table)[load_word(row + field.byte) >> field.shift & field.mask];
    }
    sums[at] = sum;
  }
}

void look_up_all(std::span<const Lookup> lookups, bool are_narrow, Rows rows, size_t count,
                 uint64_t start, uint64_t* sums) {
  std::fill_n(sums, count, start);
  // Two tables at a time keep all that the loop needs in registers, and the tables in the cache.
  for (; lookups.size() >= 2; lookups = lookups.subspan(2))
    (are_narrow ? look_up<uint32_t, 2> : look_up<uint64_t, 2>)(lookups.data(), rows, count, sums);
  if (!lookups.empty())
    (are_narrow ? look_up<uint32_t, 1> : look_up<uint64_t, 1>)(lookups.data(), rows, count, sums);
}

void stream_bytes(std::span<const std::byte> bytes, std::byte* target) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr size_t line_bytes = 64;
  const hn::CappedTag<uint8_t, line_bytes> tag;
  const auto* from = reinterpret_cast<const uint8_t*>(bytes.data());
  auto* to = reinterpret_cast<uint8_t*>(target);
  size_t at = std::min(bytes.size(), -reinterpret_cast<uintptr_t>(to) % line_bytes);
  std::memcpy(to, from, at);
  for (const size_t end = at + (bytes.size() - at) / line_bytes * line_bytes; at < end;
       at += hn::Lanes(tag))
    hn::Stream(hn::LoadU(tag, from + at), tag, to + at);
  std::memcpy(to + at, from + at, bytes.size() - at);
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(move_fields);
HWY_EXPORT(add_columns);
HWY_EXPORT(add_one_value);
HWY_EXPORT(sum_mixes);
HWY_EXPORT(find_zero);
HWY_EXPORT(find_light);
HWY_EXPORT(look_up_all);
HWY_EXPORT(stream_bytes);

void Packer::add(size_t from_bit, size_t to_bit, size_t bits) {
  while (bits > 0) {
    const size_t taken = std::min(bits, 64 - to_bit % 64);
    const auto to_word = static_cast<uint32_t>(to_bit / 64);
    moves_.push_back({.mask = low_mask(static_cast<int>(taken)),
                      .from_word = static_cast<uint32_t>(from_bit / 64),
                      .to_word = to_word,
                      .from_shift = static_cast<uint8_t>(from_bit % 64),
                      .to_shift = static_cast<uint8_t>(to_bit % 64),
                      .straddles = from_bit % 64 + taken > 64,
                      .is_first = moves_.empty() || moves_.back().to_word != to_word});
    from_bit += taken;
    to_bit += taken;
    bits -= taken;
  }
}

void Packer::apply(Columns from, size_t count, Columns to) const {
  if (moves_.empty()) std::fill_n(to[0], count, 0);
  HWY_DYNAMIC_DISPATCH(move_fields)(moves_, from, count, to);
}

void accumulate(Group group, bool subtract, Columns terms, size_t words, size_t count,
                Columns sums) {
  HWY_DYNAMIC_DISPATCH(add_columns)(group, subtract, terms, words, count, sums);
}

void add_constant(Group group, std::span<const uint64_t> constant, size_t count, Columns sums) {
  if (std::ranges::all_of(constant, [](uint64_t word) { return word == 0; })) return;
  HWY_DYNAMIC_DISPATCH(add_one_value)(group, constant, count, sums);
}

uint64_t checksum_of(const uint64_t* keys, size_t count, uint64_t mask) {
  return HWY_DYNAMIC_DISPATCH(sum_mixes)(keys, count, mask);
}

bool may_have_zero(Columns values, int bits, size_t count) {
  return HWY_DYNAMIC_DISPATCH(find_zero)(values, bits, count);
}

size_t select_light(const uint64_t* words, size_t count, int max_weight, uint32_t* selected) {
  return HWY_DYNAMIC_DISPATCH(find_light)(words, count, max_weight, selected);
}

void xor_lookups(std::span<const Lookup> lookups, bool are_narrow, Rows rows, size_t count,
                 uint64_t start, uint64_t* sums) {
  HWY_DYNAMIC_DISPATCH(look_up_all)(lookups, are_narrow, rows, count, start, sums);
}

void copy_past_cache(std::span<const std::byte> bytes, std::byte* target) {
  HWY_DYNAMIC_DISPATCH(stream_bytes)(bytes, target);
}

void finish_copies() {
  hwy::FlushStream();
}

}  // namespace wagner
#endif

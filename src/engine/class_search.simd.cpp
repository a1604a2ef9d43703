#include "engine/class_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "engine/byte_weights.hpp"
#include "plan/step_time.hpp"
#include "problems/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/class_search.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

constexpr uint32_t tile_words = tile_entries;
constexpr uint32_t least_tile_words = 56;
constexpr size_t table_bytes = 4;  // bytes 1 to 4 of a word have a table
constexpr size_t queries_at_once = 512;

// One bit for each word of a tile. Bit 8j + i belongs to *lane* j.
using Set = uint64_t __attribute__((vector_size(32)));

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

HWY_INLINE uint32_t empty_lanes(const Set& set) {
  return _mm256_movemask_epi8(
      _mm256_cmpeq_epi8(reinterpret_cast<__m256i>(set), _mm256_setzero_si256()));
}

HWY_INLINE uint32_t bit_of_32_bytes(const uint8_t* bytes, int bit) {
  return _mm256_movemask_epi8(
      _mm256_slli_epi64(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes)), 7 - bit));
}

// Whether one of eight words is within reach of the query.
HWY_INLINE bool any_within_reach(const uint64_t* words, uint64_t query, int max_weight) {
  const __m256i weights =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i nibble = _mm256_set1_epi8(15);
  __m256i light = _mm256_setzero_si256();
  for (int half = 0; half < 2; ++half) {
    const __m256i sum = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words) + half) ^
                        _mm256_set1_epi64x(static_cast<int64_t>(query));
    const __m256i weight =
        _mm256_add_epi8(_mm256_shuffle_epi8(weights, sum & nibble),
                        _mm256_shuffle_epi8(weights, _mm256_srli_epi64(sum, 4) & nibble));
    light |= _mm256_cmpeq_epi64(
        _mm256_subs_epu8(weight, _mm256_set1_epi8(static_cast<char>(max_weight))),
        _mm256_setzero_si256());
  }
  return _mm256_movemask_epi8(light) != 0;
}

#else

// The lowest bit of each byte, gathered into one byte.
HWY_INLINE uint32_t low_bits_of_bytes(uint64_t word) {
  return static_cast<uint32_t>((word & 0x0101010101010101) * 0x0102040810204080 >> 56);
}

HWY_INLINE uint32_t empty_lanes(const Set& set) {
  constexpr uint64_t sevens = 0x7f7f7f7f7f7f7f7f;
  if ((set[0] | set[1] | set[2] | set[3]) == 0) return ~0U;
  uint32_t filled = 0;
  for (int word = 0; word < 4; ++word) {
    filled |= low_bits_of_bytes((((set[word] & sevens) + sevens) | set[word]) >> 7) << 8 * word;
  }
  return ~filled;
}

HWY_INLINE uint32_t bit_of_32_bytes(const uint8_t* bytes, int bit) {
  uint32_t bits = 0;
  for (size_t word = 0; word < 4; ++word) {
    bits |=
        low_bits_of_bytes(load_word(reinterpret_cast<const std::byte*>(bytes) + 8 * word) >> bit)
        << 8 * word;
  }
  return bits;
}

HWY_INLINE bool any_within_reach(const uint64_t* words, uint64_t query, int max_weight) {
  int light = 0;
  for (int word = 0; word < 8; ++word) light += is_light(words[word] ^ query, max_weight) ? 1 : 0;
  return light != 0;
}

#endif

// The words whose nibble differs from a given one in at most 0, 1 and 2 bits.
struct Reach {
  Set none, one, two;
};

HWY_INLINE void reach_of_nibbles(const Set* planes, const Set& present,
                                 std::array<Reach, 16>& reach) {
  reach[0] = {present, present, present};
  for (int bit = 0; bit < 4; ++bit) {
    for (int value = 0; value < 1 << bit; ++value) {
      const Reach old = reach[value];
      const Set set = planes[bit];
      reach[value] = {old.none & ~set, (old.one & ~set) | old.none, (old.two & ~set) | old.one};
      reach[value | 1 << bit] = {old.none & set, (old.one & set) | old.none,
                                 (old.two & set) | old.one};
    }
  }
}

class Tiles {
 public:
  Tiles(const SortedClass& left, const SortedClass& right, int max_weight,
        const ClassSearch::Sink& sink)
      : left_(left), right_(right), max_weight_(max_weight), sink_(sink) {
    for (uint32_t count = 1; count <= tile_words; ++count) {
      first_words_[count] = first_words_[count - 1];
      first_words_[count][(count - 1) / 64] |= uint64_t{1} << (count - 1) % 64;
    }
  }

  bool goes_on() const { return goes_on_; }

  void build(uint32_t first, uint32_t count) {
    first_ = first;
    count_ = count;
    std::array<std::array<uint8_t, tile_words>, table_bytes> bytes;
    const uint64_t* HWY_RESTRICT words = right_.words + first;
    for (size_t at = 0; at < tile_words; ++at) {
      for (size_t table = 0; table < table_bytes; ++table)
        bytes[table][at] = static_cast<uint8_t>(words[at] >> (8 + 8 * table));
    }
    for (size_t table = 0; table < table_bytes; ++table)
      build_table(bytes[table].data(), tables_[table]);
  }

  // Tests left words against the tile. Its own words meet only those before them.
  template <bool is_own = false>
  void query(uint32_t begin, uint32_t end) {
    while (begin < end) {
      const uint32_t stop = std::min<uint32_t>(end, begin + queries_at_once);
      uint64_t* HWY_RESTRICT out = &survivors_[survived_];
      const auto* query = reinterpret_cast<const uint8_t*>(left_.words + begin);
      uint64_t numbered = uint64_t{begin} << 32;
#pragma GCC unroll 4
      for (uint32_t at = begin; at < stop; ++at, query += 8, numbered += uint64_t{1} << 32) {
        Set set = tables_[0][query[1]] & tables_[1][query[2]] & tables_[2][query[3]] &
                  tables_[3][query[4]];
        if constexpr (is_own) set &= first_words_[at - first_];
        const uint32_t empty = empty_lanes(set);
        *out = numbered | empty;
        out += empty != ~0U ? 1 : 0;
      }
      survived_ = out - survivors_.data();
      if (survived_ > queries_at_once) settle();
      begin = stop;
    }
  }

  // Tests each query that survived against the whole words of the lanes that it hit.
  void settle() {
    while (survived_ > 0) {
      size_t kept = 0;
      for (size_t at = 0; at < survived_; ++at) {
        const uint64_t survivor = survivors_[at];
        const uint32_t lane = 8 * std::countr_one(static_cast<uint32_t>(survivor));
        const uint32_t query = left_of(survivor);
        if (HWY_UNLIKELY(
                any_within_reach(right_.words + first_ + lane, left_.words[query], max_weight_))) {
          const bool is_own = &left_ == &right_ && query - first_ < count_;
          report(query, first_ + lane,
                 std::min(first_ + std::min(lane + 8, count_), is_own ? query : ~0U));
        }
        survivors_[kept] = survivor | uint64_t{1} << lane / 8;
        kept += right_of(survivors_[kept]) != ~0U ? 1 : 0;
      }
      survived_ = kept;
    }
  }

  // Tests the first `own` of these words against all that follow them.
  void meet_directly(const std::vector<uint32_t>& places, size_t own) {
    direct_.resize(places.size() + 8);
    for (size_t at = 0; at < places.size(); ++at) direct_[at] = right_.words[places[at]];
    for (size_t query = 0; query < own; ++query) {
      for (size_t at = query + 1; at < places.size(); at += 8) {
        if (HWY_LIKELY(!any_within_reach(&direct_[at], direct_[query], max_weight_))) continue;
        for (size_t other = at; other < std::min(at + 8, places.size()); ++other) {
          report(places[query], places[other], places[other] + 1);
        }
      }
    }
  }

 private:
  void build_table(const uint8_t* bytes, std::array<Set, 256>& table) const {
    std::array<Set, 8> planes;
    for (int bit = 0; bit < 8; ++bit) {
      for (size_t word = 0; word < 4; ++word) {
        planes[bit][word] = bit_of_32_bytes(bytes + 64 * word, bit) |
                            uint64_t{bit_of_32_bytes(bytes + 64 * word + 32, bit)} << 32;
      }
    }
    std::array<Reach, 16> lows;
    std::array<Reach, 16> highs;
    reach_of_nibbles(planes.data(), first_words_[count_], lows);
    reach_of_nibbles(&planes[4], first_words_[count_], highs);
    for (size_t high = 0; high < 16; ++high) {
      const Reach upper =
          max_weight_ == 2 ? highs[high] : Reach{{}, highs[high].none, highs[high].one};
      for (size_t low = 0; low < 16; ++low) {
        table[16 * high + low] = (upper.none & lows[low].two) | (upper.one & lows[low].one) |
                                 (upper.two & lows[low].none);
      }
    }
  }

  HWY_NOINLINE void report(uint32_t query, uint32_t begin, uint32_t end) {
    for (uint32_t at = begin; at < end && goes_on_; ++at) {
      if (is_light(left_.words[query] ^ right_.words[at], max_weight_)) {
        goes_on_ = sink_(pair_of(left_.rows[query], right_.rows[at]));
      }
    }
  }

  std::array<std::array<Set, 256>, table_bytes> tables_;
  std::array<Set, tile_words + 1> first_words_{};
  std::array<uint64_t, 2 * queries_at_once + 1>
      survivors_;  // a query, and the lanes it is done with
  size_t survived_ = 0;
  std::vector<uint64_t> direct_;
  const SortedClass& left_;
  const SortedClass& right_;
  int max_weight_;
  const ClassSearch::Sink& sink_;
  uint32_t first_ = 0, count_ = 0;
  bool goes_on_ = true;
};

bool search_between(const SortedClass& left, const SortedClass& right,
                    const std::vector<uint32_t>& reach, int max_weight,
                    const ClassSearch::Sink& sink) {
  Tiles tiles(left, right, max_weight, sink);
  for (uint32_t lead = 0; lead + 1 < right.starts.size() && tiles.goes_on(); ++lead) {
    for (uint32_t first = right.starts[lead]; first < right.starts[lead + 1]; first += tile_words) {
      tiles.build(first, std::min(tile_words, right.starts[lead + 1] - first));
      for (const uint32_t step : reach)
        tiles.query(left.starts[lead ^ step], left.starts[(lead ^ step) + 1]);
      tiles.settle();
    }
  }
  return tiles.goes_on();
}

// A tile is queried by what follows it in its lead, by higher leads, and by extras of lower ones.
bool search_within(const SortedClass& sorted, const std::vector<uint32_t>& reach, int max_weight,
                   const ClassSearch::Sink& sink) {
  const std::vector<uint32_t>& starts = sorted.starts;
  const auto extras = [&](uint32_t lead) {
    const uint32_t left_over = (starts[lead + 1] - starts[lead]) % tile_words;
    return starts[lead + 1] - (left_over < least_tile_words ? left_over : 0);
  };
  Tiles tiles(sorted, sorted, max_weight, sink);
  std::vector<uint32_t> places;
  for (uint32_t lead = 0; lead + 1 < starts.size() && tiles.goes_on(); ++lead) {
    for (uint32_t first = starts[lead]; first < extras(lead); first += tile_words) {
      const uint32_t end = std::min(first + tile_words, extras(lead));
      tiles.build(first, end - first);
      tiles.query<true>(first, end);
      for (const uint32_t step : reach) {
        const uint32_t other = lead ^ step;
        tiles.query(other == lead  ? end
                    : other > lead ? starts[other]
                                   : extras(other),
                    starts[other + 1]);
      }
      tiles.settle();
    }
    if (extras(lead) == starts[lead + 1]) continue;
    places.clear();
    for (const uint32_t step : reach) {
      const uint32_t other = lead ^ step;
      for (uint32_t at = extras(other); other >= lead && at < starts[other + 1]; ++at)
        places.push_back(at);
    }
    tiles.meet_directly(places, starts[lead + 1] - extras(lead));
  }
  return tiles.goes_on();
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(search_between);
HWY_EXPORT(search_within);

ClassSearch::ClassSearch(MemoryBudget& budget, int lead_bits, int max_weight)
    : lead_bits_(lead_bits), max_weight_(max_weight), left_(budget), right_(budget) {
  for (uint32_t step = 0; step < 1U << lead_bits; ++step) {
    if (std::popcount(step) <= max_weight) reach_.push_back(step);
  }
}

void ClassSearch::sort(std::span<const uint64_t> words, Side& side) const {
  const uint64_t mask = low_mask(lead_bits_);
  std::array<uint32_t, 257> next{};
  for (const uint64_t word : words) ++next[(word & mask) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  side.sorted.starts.assign(next.begin(), next.begin() + (1 << lead_bits_) + 1);
  // A last tile is read whole, however few words it has.
  auto* sorted = side.words.room_for<uint64_t>(words.size() + tile_entries);
  auto* rows = side.rows.room_for<uint32_t>(words.size());
  for (uint32_t row = 0; row < words.size(); ++row) {
    const uint32_t at = next[words[row] & mask]++;
    sorted[at] = words[row];
    rows[at] = row;
  }
  side.sorted.words = sorted;
  side.sorted.rows = rows;
}

bool ClassSearch::between(std::span<const uint64_t> left, std::span<const uint64_t> right,
                          const Sink& sink) {
  sort(left, left_);
  sort(right, right_);
  return HWY_DYNAMIC_DISPATCH(search_between)(left_.sorted, right_.sorted, reach_, max_weight_,
                                              sink);
}

bool ClassSearch::within(std::span<const uint64_t> words, const Sink& sink) {
  sort(words, right_);
  return HWY_DYNAMIC_DISPATCH(search_within)(right_.sorted, reach_, max_weight_, sink);
}

}  // namespace wagner
#endif

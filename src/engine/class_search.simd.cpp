#include "engine/class_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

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
constexpr size_t candidates_at_once = 64;

// One bit for each word of a tile.
using Set = uint64_t __attribute__((vector_size(32)));
using Eight = uint16_t __attribute__((vector_size(16)));
using Tables = std::array<std::array<Set, 256>, table_bytes>;

// For each value of a byte, the places of its ones.
constexpr auto places_of_ones = [] {
  std::array<std::array<uint16_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned rest = byte, at = 0; rest != 0; rest &= rest - 1)
      places[byte][at++] = static_cast<uint16_t>(std::countr_zero(rest));
  }
  return places;
}();

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

HWY_INLINE unsigned filled_quarters(const Set& set) {
  return _mm256_movemask_pd(reinterpret_cast<__m256d>(set != 0));
}

// Which of eight sets are not empty. A saturating pack keeps what is nonzero so.
template <typename Find>
HWY_INLINE unsigned filled_of_eight(Find find) {
  std::array<Set, 8> sets;
  for (size_t at = 0; at < sets.size(); ++at) find(at, sets[at]);
  const auto* set = reinterpret_cast<const __m256i*>(sets.data());
  const __m256i all = _mm256_packs_epi32(
      _mm256_packs_epi16(_mm256_packs_epi32(set[0], set[1]), _mm256_packs_epi32(set[2], set[3])),
      _mm256_packs_epi16(_mm256_packs_epi32(set[4], set[5]), _mm256_packs_epi32(set[6], set[7])));
  const __m128i halves = _mm256_castsi256_si128(all) | _mm256_extracti128_si256(all, 1);
  const __m128i zero = _mm_setzero_si128();
  return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(halves, zero), zero)) ^ 0xffff;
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

HWY_INLINE unsigned filled_quarters(const Set& set) {
  unsigned filled = 0;
  // With UBSan, GCC 12 miscompiles a vector's subscript inside a shift.
  for (int quarter = 0; quarter < 4; ++quarter) {
    if (set[quarter] != 0) filled |= 1U << quarter;
  }
  return filled;
}

template <typename Find>
HWY_INLINE unsigned filled_of_eight(Find find) {
  unsigned filled = 0;
  for (size_t at = 0; at < 8; ++at) {
    Set set;
    find(at, set);
    filled |= ((set[0] | set[1] | set[2] | set[3]) != 0 ? 1U : 0U) << at;
  }
  return filled;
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

// For each nibble, the words whose own differs from it in at most 0, 1 and 2 bits.
using Reach = std::array<std::array<Set, 3>, 16>;

HWY_INLINE void reach_of_nibbles(const Set* planes, const Set& present, Reach& reach) {
  // Index: two bits of the nibble. Holds: the words that have just those.
  const auto [p0, p1, p2, p3] = std::tie(planes[0], planes[1], planes[2], planes[3]);
  const std::array<Set, 4> low{~p0 & ~p1, p0 & ~p1, ~p0 & p1, p0 & p1};
  const std::array<Set, 4> high{~p2 & ~p3 & present, p2 & ~p3 & present, ~p2 & p3 & present,
                                p2 & p3 & present};
#pragma GCC unroll 16
  for (size_t nibble = 0; nibble < 16; ++nibble) {
    const size_t l = nibble % 4;
    const size_t h = nibble / 4;
    const Set low_near = ~low[l ^ 3];
    const Set high_near = ~high[h ^ 3] & present;
    reach[nibble][0] = low[l] & high[h];
    reach[nibble][1] = (low[l] & high_near) | (low_near & high[h]);
    reach[nibble][2] = (low[l] & present) | high[h] | (low_near & high_near);
  }
}

// Where the four tables hold the sets of each word, in bytes from the start of each.
void make_probes(const uint64_t* HWY_RESTRICT words, size_t count, uint64_t* HWY_RESTRICT probes) {
  for (size_t at = 0; at < count; ++at) {
    uint64_t spread = words[at] >> 8;
    spread = (spread & 0xffff) | (spread & 0xffff0000) << 16;
    probes[at] = ((spread | spread << 8) & 0x00ff00ff00ff00ff) * sizeof(Set);
  }
}

struct Run {
  uint32_t begin, end;
};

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

  HWY_NOINLINE void build(uint32_t first, uint32_t count) {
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

  // Tests left words against the tile, and fetches those from `next` on. The tile's own words meet
  // only those before them.
  template <bool is_own = false>
  HWY_NOINLINE void query(Run run, uint32_t next) {
    auto [begin, end] = run;
    const uint64_t* coming = left_.probes + next;
    for (; begin < end; begin += queries_at_once) {
      const size_t count = std::min<size_t>(end - begin, queries_at_once);
      const uint64_t* probes = left_.probes + begin;
      const uint64_t* words = left_.words + begin;
      const size_t eights = (count + 7) / 8;
      std::array<uint8_t, queries_at_once / 8> filled;
      for (size_t eight = 0; eight < eights; ++eight) {
        __builtin_prefetch(words + 8 * eight);
        __builtin_prefetch(coming + 8 * eight, 0, 2);
        filled[eight] = filled_of_eight(
            [&](size_t at, Set& set) { look_up<is_own>(probes, 8 * eight + at, set); });
      }
      filled[eights - 1] &= 255 >> (8 * eights - count);
      uint16_t* survivor = survivors_.data();
      Eight first{};
      for (size_t eight = 0; eight < eights; ++eight, first += 8) {
        Eight places;
        std::memcpy(&places, &places_of_ones[filled[eight]], sizeof places);
        places += first;
        std::memcpy(survivor, &places, sizeof places);
        survivor += std::popcount(filled[eight]);
      }
      list_candidates<is_own>(begin, {survivors_.data(), survivor});
    }
  }

  void query_all(std::span<const Run> runs) {
    for (size_t at = 0; at < runs.size(); ++at)
      query(runs[at], runs[std::min(at + 1, runs.size() - 1)].begin);
  }

  // Tests the candidates on their whole words.
  HWY_NOINLINE void settle() {
    for (size_t first = 0; first < candidates_; first += 8) {
      if (HWY_LIKELY(!any_within_reach(&differences_[first], 0, max_weight_))) continue;
      for (size_t at = first; at < std::min(first + 8, candidates_); ++at) {
        if (is_light(differences_[at], max_weight_)) report(pairs_[at]);
      }
    }
    candidates_ = 0;
  }

  // Tests the first `own` of these words against all that follow them.
  void meet_directly(const std::vector<uint32_t>& places, size_t own) {
    direct_.resize(places.size() + 8);
    for (size_t at = 0; at < places.size(); ++at) direct_[at] = right_.words[places[at]];
    for (size_t query = 0; query < own; ++query) {
      for (size_t at = query + 1; at < places.size(); at += 8) {
        if (HWY_LIKELY(!any_within_reach(&direct_[at], direct_[query], max_weight_))) continue;
        for (size_t other = at; other < std::min(at + 8, places.size()); ++other) {
          if (is_light(direct_[query] ^ direct_[other], max_weight_))
            report(pair_of(places[query], places[other]));
        }
      }
    }
  }

 private:
  // A tile's own words are queried from the first on.
  template <bool is_own>
  HWY_INLINE void look_up(const uint64_t* probes, size_t at, Set& set) const {
    const auto entry = [&](size_t table) -> const Set& {
      uint16_t offset = 0;
      std::memcpy(&offset, reinterpret_cast<const std::byte*>(probes + at) + 2 * table, 2);
      return *reinterpret_cast<const Set*>(reinterpret_cast<const std::byte*>(&tables_[table]) +
                                           offset);
    };
    set = entry(0) & entry(1) & entry(2) & entry(3);
    if constexpr (is_own) set &= first_words_[at];
  }

  // Nearly every query that survived the tables has one candidate.
  template <bool is_own>
  HWY_INLINE void list_candidates(uint32_t begin, std::span<const uint16_t> survivors) {
    const uint64_t* probes = left_.probes + begin;
    const uint64_t* queries = left_.words + begin;
    const uint64_t* words = right_.words + first_;
    const Pair first_pair = pair_of(begin, first_);
    size_t count = candidates_;
    for (const size_t survivor : survivors) {
      Set set;
      look_up<is_own>(probes, survivor, set);
      unsigned quarters = filled_quarters(set);
      do {
        const size_t quarter = std::countr_zero(quarters);
        uint64_t members = set[quarter];
        do {
          const size_t at = 64 * quarter + std::countr_zero(members);
          differences_[count] = queries[survivor] ^ words[at];
          pairs_[count++] = first_pair + pair_of(survivor, 0) + at;
        } while (HWY_UNLIKELY((members &= members - 1) != 0));
      } while (HWY_UNLIKELY((quarters &= quarters - 1) != 0));
      if (HWY_UNLIKELY(count >= queries_at_once)) {
        candidates_ = std::exchange(count, 0);
        settle();
      }
    }
    candidates_ = count;
    if (count >= candidates_at_once) settle();
  }

  HWY_INLINE void build_table(const uint8_t* bytes, std::array<Set, 256>& table) const {
    std::array<Set, 8> planes;
    for (int bit = 0; bit < 8; ++bit) {
      for (size_t word = 0; word < 4; ++word) {
        planes[bit][word] = bit_of_32_bytes(bytes + 64 * word, bit) |
                            uint64_t{bit_of_32_bytes(bytes + 64 * word + 32, bit)} << 32;
      }
    }
    Reach lows;
    Reach highs;
    reach_of_nibbles(planes.data(), first_words_[count_], lows);
    reach_of_nibbles(&planes[4], first_words_[count_], highs);
    for (size_t high = 0; high < 16; ++high) {
      const Set with_two = max_weight_ == 2 ? highs[high][0] : Set{};
      const Set with_one = highs[high][max_weight_ - 1];
      const Set with_none = highs[high][max_weight_];
#pragma GCC unroll 16
      for (size_t low = 0; low < 16; ++low) {
        table[16 * high + low] =
            (with_two & lows[low][2]) | (with_one & lows[low][1]) | (with_none & lows[low][0]);
      }
    }
  }

  void report(Pair pair) {
    goes_on_ = goes_on_ && sink_(pair_of(left_.rows[left_of(pair)], right_.rows[right_of(pair)]));
  }

  Tables tables_;
  std::array<Set, tile_words + 1> first_words_{};
  std::array<uint16_t, queries_at_once + 8> survivors_;
  std::array<uint64_t, queries_at_once + tile_words + 8> differences_{};
  std::array<Pair, queries_at_once + tile_words> pairs_;
  size_t candidates_ = 0;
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
  std::vector<Run> runs;
  for (uint32_t lead = 0; lead + 1 < right.starts.size() && tiles.goes_on(); ++lead) {
    runs.clear();
    for (const uint32_t step : reach)
      runs.push_back({left.starts[lead ^ step], left.starts[(lead ^ step) + 1]});
    for (uint32_t first = right.starts[lead]; first < right.starts[lead + 1]; first += tile_words) {
      tiles.build(first, std::min(tile_words, right.starts[lead + 1] - first));
      tiles.query_all(runs);
    }
  }
  tiles.settle();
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
  std::vector<Run> runs;
  for (uint32_t lead = 0; lead + 1 < starts.size() && tiles.goes_on(); ++lead) {
    for (uint32_t first = starts[lead]; first < extras(lead); first += tile_words) {
      const uint32_t end = std::min(first + tile_words, extras(lead));
      tiles.build(first, end - first);
      runs.clear();
      for (const uint32_t step : reach) {
        const uint32_t other = lead ^ step;
        const uint32_t begin = other == lead ? end : other > lead ? starts[other] : extras(other);
        if (begin < starts[other + 1]) runs.push_back({begin, starts[other + 1]});
      }
      tiles.query<true>({first, end}, runs.empty() ? first : runs[0].begin);
      tiles.query_all(runs);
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
  tiles.settle();
  return tiles.goes_on();
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(make_probes);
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
  // Queries are read eight at a time, so some follow the last.
  auto* probes = side.probes.room_for<uint64_t>(words.size() + 8);
  HWY_DYNAMIC_DISPATCH(make_probes)(sorted, words.size() + 8, probes);
  side.sorted.probes = probes;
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

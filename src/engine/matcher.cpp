#include "engine/matcher.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "problems/wide.hpp"

namespace wagner {
namespace {

constexpr size_t queue_pairs = batch_entries / 2;

// A chain ends at a negative link.
size_t is_link(int32_t link) {
  return static_cast<uint32_t>(~link) >> 31;
}

}  // namespace

void Matcher::index(Rows right, size_t count, int first_bit, int end_bit) {
  // From 1.5 to 3 chains for each row.
  const int chain_bits =
      std::min(end_bit - first_bit, static_cast<int>(std::bit_width(count + count / 2)));
  right_ = right;
  count_ = count;
  first_bit_ = std::min(first_bit, 63);
  chain_mask_ = low_mask(chain_bits);
  unchained_mask_ = low_mask(end_bit) & ~low_mask(first_bit + chain_bits);
  auto* heads = heads_buffer_.room_for<int32_t>(chain_mask_ + 1);
  auto* links = links_buffer_.room_for<int32_t>(count);
  std::fill_n(heads, chain_mask_ + 1, -1);
  const uint64_t mask = chain_mask_;
  const int shift = first_bit_;
#pragma GCC unroll 4
  for (size_t row = 0; row < count; ++row) {
    int32_t& head = heads[right.word(row) >> shift & mask];
    links[row] = head;
    head = static_cast<int32_t>(row);
  }
  heads_ = heads;
  links_ = links;
}

template <typename Start>
bool Matcher::walk(Rows left, size_t count, KeyOffset offset, int64_t& visits, const PairSink& sink,
                   Start start) const {
  std::array<Pair, queue_pairs + 1> queue;
  std::array<Pair, batch_entries + 1> found;
  size_t queued = 0;
  size_t ready = 0;
  const int32_t* links = links_;
  const Rows right = right_;
  const uint64_t unchained = unchained_mask_;
  const auto advance = [&](auto is_match) {
    size_t kept = 0;
    size_t out = ready;
#pragma GCC unroll 2
    for (size_t at = 0; at < queued; ++at) {
      const Pair pair = queue[at];
      found[out] = pair;
      out += is_match(pair) ? 1 : 0;
      const int32_t link = links[right_of(pair)];
      queue[kept] = (pair & ~uint64_t{0xffffffff}) | static_cast<uint32_t>(link);
      kept += is_link(link);
    }
    ready = out;
    queued = kept;
  };
  for (size_t row = 0; row < count || queued > 0;) {
    while (row < count && queued < queue_pairs * 3 / 4) {
      const size_t end = std::min(count, row + queue_pairs - queued);
      size_t tail = queued;
#pragma GCC unroll 4
      for (size_t next = row; next < end; ++next) {
        const int32_t link = start(next);
        queue[tail] = pair_of(next, static_cast<uint32_t>(link));
        tail += is_link(link);
      }
      queued = tail;
      row = end;
    }
    visits -= static_cast<int64_t>(queued);
    if (visits < 0) throw Skew("has far more equal keys than random values would");
    if (unchained == 0) {
      advance([](Pair) { return true; });
    } else {
      advance([=](Pair pair) {
        const uint64_t key = (left.word(left_of(pair)) ^ offset.flip) + offset.shift;
        return ((key ^ right.word(right_of(pair))) & unchained) == 0;
      });
    }
    if (ready > batch_entries - queue_pairs && !sink({found.data(), std::exchange(ready, 0)}))
      return false;
  }
  return ready == 0 || sink({found.data(), ready});
}

bool Matcher::match(Rows left, size_t count, KeyOffset offset, int64_t& visits,
                    const PairSink& sink) const {
  return walk(left, count, offset, visits, sink,
              [left, offset, heads = heads_, shift = first_bit_, mask = chain_mask_](size_t row) {
                return heads[((left.word(row) ^ offset.flip) + offset.shift) >> shift & mask];
              });
}

bool Matcher::match_within(int64_t& visits, const PairSink& sink) const {
  return walk(right_, count_, {}, visits, sink,
              [links = links_](size_t row) { return links[row]; });
}

}  // namespace wagner

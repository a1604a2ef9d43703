// Finds all pairs of rows with equal keys, with no branch that depends on the data.
//
// The right rows hang in chains, by the first bits of their key. A queue holds pairs of a left row
// and the next link of its chain; each pass over it emits them and moves them on by one link.
#pragma once

#include <functional>

#include "engine/batch.hpp"
#include "engine/memory.hpp"

namespace wagner {

// Takes up to batch_entries pairs, and returns false to stop the search.
using PairSink = std::function<bool(std::span<const Pair>)>;

// A left row's key is (its first word ^ flip) + shift, which serves both groups.
struct KeyOffset {
  uint64_t flip = 0;
  uint64_t shift = 0;
};

class Matcher {
 public:
  explicit Matcher(MemoryBudget& budget) : heads_buffer_(budget), links_buffer_(budget) {}

  // A key is the bits from `first_bit` to `end_bit` of a row's first word. The rows must stay.
  void index(Rows right, size_t count, int first_bit, int end_bit);

  // Both count each link that they follow off `visits`, and throw Skew when none are left. They
  // return false if the sink stopped them.
  bool match(Rows left, size_t count, KeyOffset offset, int64_t& visits,
             const PairSink& sink) const;
  // Each pair of different indexed rows, once.
  bool match_within(int64_t& visits, const PairSink& sink) const;

 private:
  template <typename Start>
  bool walk(Rows left, size_t count, KeyOffset offset, int64_t& visits, const PairSink& sink,
            Start start) const;

  Buffer heads_buffer_, links_buffer_;
  const int32_t* heads_ = nullptr;
  const int32_t* links_ = nullptr;
  Rows right_;
  size_t count_ = 0;
  int first_bit_ = 0;
  uint64_t chain_mask_ = 0;
  uint64_t unchained_mask_ = 0;  // the key bits that a chain does not settle
};

}  // namespace wagner

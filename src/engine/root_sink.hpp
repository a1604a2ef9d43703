// One thread's checks on the pairs of the root.
#pragma once

#include "engine/combiner.hpp"
#include "engine/root_results.hpp"

namespace wagner {

class RootSink {
 public:
  RootSink(const Context& context, RootResults& results);

  KeyOffset key_offset() const { return values_.key_offset(); }
  // Pairs that agree on the key. Keeps the least value, or reports those that meet the goal.
  void check(std::span<const Pair> pairs, const Bucket& left, const Bucket& right,
             uint64_t ordinal);
  void report(Pair pair, const Bucket& left, const Bucket& right, uint64_t ordinal);

 private:
  KnownEntry known_entry(int list, const Bucket& bucket, uint32_t row, uint64_t ordinal) const;

  const Context& context_;
  RootResults& results_;
  const List& root_;
  int first_bit_;
  PairValues values_;
  Packer to_filter_;
  Batch filter_words_;
  std::optional<PositionFields> left_fields_, right_fields_;
  std::vector<Pick> picks_;
};

}  // namespace wagner

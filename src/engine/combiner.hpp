// Turns the pairs of a join into entries in the layout of its list.
#pragma once

#include "engine/join_input.hpp"

namespace wagner {

// The values of pairs: left - right + the join's constant, from the inputs' first stored bit on.
class PairValues {
 public:
  // Leaves room for `more_words` columns after the values.
  PairValues(const Context& context, int join, size_t more_words = 0);

  int bits() const { return bits_; }
  size_t words() const { return words_; }
  // What a left key must be moved by to equal a right one.
  KeyOffset key_offset() const;
  Columns compute(std::span<const Pair> pairs, const Bucket& left, const Bucket& right);
  bool is_zero(size_t at);

 private:
  Group group_;
  int bits_;
  size_t words_;
  Wide added_;
  Batch values_, scratch_;
};

class Combiner {
 public:
  Combiner(const Context& context, int join);

  KeyOffset key_offset() const { return values_.key_offset(); }
  bool combine(std::span<const Pair> pairs, const Bucket& left, const Bucket& right,
               uint64_t ordinal, const EntrySink& sink);

 private:
  // The words of an input's rows that hold the positions to be passed on.
  struct PositionWords {
    size_t first = 0, count = 0;
  };
  static PositionWords position_words(const Context& context, int join, int input);
  void add_position_moves(const Context& context, int join, int input, size_t from_bit,
                          size_t& to_bit);
  // Drops entries of a self-join that use a leaf entry twice, and returns how many are left.
  size_t prune(size_t count);

  const bool refers_;
  const bool prunes_;
  const PositionWords left_words_, right_words_;
  PairValues values_;
  size_t entry_words_;
  int part_bits_ = 0;  // of the inputs
  Batch entries_, keys_;
  Packer to_entry_, to_key_;
  std::optional<PositionFields> fields_;
  std::vector<Pick> picks_;
};

}  // namespace wagner

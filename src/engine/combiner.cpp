#include "engine/combiner.hpp"

#include <algorithm>
#include <utility>

#include "engine/gather.hpp"

namespace wagner {

PairValues::PairValues(const Context& context, int join, size_t more_words)
    : group_(context.shape.group),
      bits_(context.working_end(join) - context.geometry[context.list(join).left].first_bit),
      words_(std::max<size_t>(1, words_for(bits_))),
      added_(context.constants(join).added >> context.geometry[context.list(join).left].first_bit),
      values_(words_ + more_words),
      scratch_(group_ == Group::addition ? words_ : 0) {}

KeyOffset PairValues::key_offset() const {
  return group_ == Group::exclusive_or ? KeyOffset{added_.words[0], 0}
                                       : KeyOffset{0, added_.words[0]};
}

Columns PairValues::compute(std::span<const Pair> pairs, const Bucket& left, const Bucket& right) {
  gather_difference(group_, pairs, left.values, right.values, words_, values_.columns(),
                    scratch_.columns());
  add_constant(group_, {added_.words.data(), words_}, pairs.size(), values_.columns());
  return values_.columns();
}

bool PairValues::is_zero(size_t at) {
  for (int word = 0; 64 * word < bits_; ++word) {
    if ((values_.columns()[word][at] & low_mask(bits_ - 64 * word)) != 0) return false;
  }
  return true;
}

Combiner::PositionWords Combiner::position_words(const Context& context, int join, int input) {
  const ListGeometry& own = context.geometry[input];
  if (context.list(join).layout.representation == Representation::references) return {0, 1};
  if (context.geometry[join].position_bits == 0 || own.position_bits == 0) return {};
  const size_t first = own.value_bits / 64;
  return {first, words_for(own.value_bits + own.position_bits) - first};
}

Combiner::Combiner(const Context& context, int join)
    : refers_(context.list(join).layout.representation == Representation::references),
      prunes_(context.shape.height > 0),
      left_words_(position_words(context, join, context.list(join).left)),
      right_words_(position_words(context, join, context.list(join).right)),
      values_(context, join, left_words_.count + right_words_.count),
      entry_words_((context.geometry[join].entry_bytes() + 7) / 8),
      entries_(entry_words_),
      keys_(1) {
  const List& list = context.list(join);
  const ListGeometry& own = context.geometry[join];
  const ListGeometry& left = context.geometry[list.left];
  const ListGeometry& right = context.geometry[list.right];
  const int key_start = list.zero_bits - left.first_bit;
  to_key_.add(key_start, 0, std::min(64, values_.bits() - key_start));
  to_entry_.add(own.first_bit - left.first_bit, 0, own.value_bits);
  const size_t after_values = 64 * values_.words();
  size_t to_bit = own.value_bits;
  if (refers_) {
    // The left column is the part and the left row, and the right column is the right row.
    const int left_bits = context.list(list.left).layout.part_bits + left.index_bits;
    part_bits_ = left_bits - left.index_bits;
    to_entry_.add(after_values, to_bit, left_bits);
    to_entry_.add(after_values + 64, to_bit + left_bits, right.index_bits);
    return;
  }
  add_position_moves(context, join, list.left, after_values + left.value_bits % 64, to_bit);
  add_position_moves(context, join, list.right,
                     after_values + 64 * left_words_.count + right.value_bits % 64, to_bit);
  if (prunes_) fields_.emplace(context.plan, join, own.value_bits);
}

void Combiner::add_position_moves(const Context& context, int join, int input, size_t from_bit,
                                  size_t& to_bit) {
  size_t run = 0;  // fields that follow each other on both sides move together
  const auto move_run = [&](size_t skipped) {
    to_entry_.add(from_bit, to_bit, run);
    from_bit += run + skipped;
    to_bit += std::exchange(run, 0);
  };
  for (const int leaf : leaves_below(context.plan, input)) {
    const int held = kept_leaf_bits(context.list(leaf), context.list(input).layout);
    const int kept = kept_leaf_bits(context.list(leaf), context.list(join).layout);
    run += kept;
    if (kept < held) move_run(held - kept);
  }
  move_run(0);
}

size_t Combiner::prune(size_t count) {
  std::array<uint32_t, batch_entries> kept;
  size_t keeps = 0;
  for (uint32_t at = 0; at < count; ++at) {
    bool repeats = false;
    if (fields_) {
      picks_.clear();
      fields_->append_picks(entries_.columns().rows(), at, picks_);
      std::ranges::sort(picks_, {}, &Pick::index);
      repeats = std::ranges::adjacent_find(picks_) != picks_.end();
    } else {
      // References do not show a repeat, but one that would multiply cancels the whole value.
      repeats = values_.is_zero(at);
    }
    if (!repeats) kept[keeps++] = at;
  }
  keep_entries({kept.data(), keeps}, entry_words_, entries_.columns());
  keep_entries({kept.data(), keeps}, 1, keys_.columns());
  return keeps;
}

bool Combiner::combine(std::span<const Pair> pairs, const Bucket& left, const Bucket& right,
                       uint64_t ordinal, const EntrySink& sink) {
  const Columns columns = values_.compute(pairs, left, right);
  const Columns positions = columns.from(values_.words());
  size_t count = pairs.size();
  if (refers_) {
    const uint64_t left_start = uint64_t{left.first} << part_bits_ | ordinal;
    const uint64_t right_start = right.first;
    const int shift = part_bits_;
    for (size_t at = 0; at < count; ++at) {
      positions[0][at] = left_start + (pairs[at] >> 32 << shift);
      positions[1][at] = right_start + pairs[at];
    }
  } else {
    gather_left(pairs, left.rows.from_word(left_words_.first), left_words_.count, positions);
    gather_right(pairs, right.rows.from_word(right_words_.first), right_words_.count,
                 positions.from(left_words_.count));
  }
  to_entry_.apply(columns, count, entries_.columns());
  to_key_.apply(columns, count, keys_.columns());
  if (prunes_ && (fields_ || may_have_zero(columns, values_.bits(), count))) count = prune(count);
  return sink(entries_.columns(), keys_.columns()[0], count);
}

}  // namespace wagner

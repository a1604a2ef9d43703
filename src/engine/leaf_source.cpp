#include "engine/leaf_source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/gather.hpp"
#include "engine/positions.hpp"

namespace wagner {
namespace {

// Between a value and the positions above it, these take the carries of adding three values.
constexpr int guard_bits = 2;
constexpr double task_log2 = 15;
constexpr double most_tasks_log2 = 24;

uint64_t outer_choices(const List& leaf) {
  uint64_t choices = 1;
  for (const Slot& slot :
       std::span(leaf.slots).first(leaf.slots.size() - (has_inner_table(leaf) ? 1 : 0))) {
    choices *= slot.size();
  }
  return choices;
}

// choices[at] = (first + at) / period % size, a stretch at a time.
void list_choices(uint64_t first, size_t count, uint64_t period, uint64_t size, uint64_t* choices) {
  for (size_t at = 0; at < count;) {
    const uint64_t choice = (first + at) / period % size;
    const size_t stretch = std::min<uint64_t>(
        count - at, period == 1 ? size - choice : period - (first + at) % period);
    if (period == 1) {
      std::iota(choices + at, choices + at + stretch, choice);
    } else {
      std::fill_n(choices + at, stretch, choice);
    }
    at += stretch;
  }
}

}  // namespace

std::pair<uint64_t, uint64_t> share_of(uint64_t total, uint64_t shares, uint64_t share) {
  const auto start = [&](uint64_t number) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(total) * number / shares);
  };
  return {start(share), start(share + 1)};
}

uint64_t leaf_tasks(const List& leaf) {
  const uint64_t outer = outer_choices(leaf);
  const double work =
      std::max(std::log2(static_cast<double>(outer)), log2_choices(leaf) - leaf.zero_bits);
  return std::min(
      outer, uint64_t{1} << static_cast<int>(std::clamp(work - task_log2, 0.0, most_tasks_log2)));
}

LeafSource::Scratch::Scratch(const LeafSource& source)
    : sums(source.value_words_ + source.row_words_ +
           source.context_.list(source.leaf_).slots.size()),
      terms(std::max(source.value_words_, source.row_words_)),
      outer(1 + source.row_words_),
      entries(source.row_words_ + 1),
      keys(1) {}

LeafSource::LeafSource(const Context& context, int leaf)
    : context_(context),
      leaf_(leaf),
      group_(context.shape.group),
      is_on_demand_(context.list(leaf).keep == Keep::on_demand),
      key_bits_(is_on_demand_ ? context.geometry[leaf].first_bit : context.list(leaf).zero_bits),
      dropped_bits_(group_ == Group::exclusive_or ? key_bits_ : 0),
      value_end_(context.working_end(leaf)),
      value_words_(std::max<size_t>(1, words_for(value_end_))),
      position_bit_(value_end_ - dropped_bits_ + (group_ == Group::addition ? guard_bits : 0)),
      row_words_(std::max<size_t>(
          1, words_for(static_cast<int>(position_bit_) + leaf_bits(context.list(leaf))))),
      outer_buffer_(context.budget),
      inner_buffer_(context.budget),
      matcher_(context.budget),
      tasks_(leaf_tasks(context.list(leaf))) {
  const List& list = context.list(leaf);
  const ListGeometry& own = context.geometry[leaf];
  const size_t outer_slots = list.slots.size() - (has_inner_table(list) ? 1 : 0);
  const int inner_bits = has_inner_table(list) ? slot_bits(list.slots.back()) : 0;
  outer_ = factor_of(std::span(list.slots).first(outer_slots), false, position_bit_);
  inner_ = factor_of(std::span(list.slots).subspan(outer_slots), true,
                     position_bit_ + leaf_bits(list) - inner_bits);
  to_entry_.add(own.first_bit - dropped_bits_, 0, own.value_bits);
  to_entry_.add(position_bit_, own.value_bits, own.position_bits);
  if (!is_on_demand_)
    to_key_.add(list.zero_bits - dropped_bits_, 0, std::min(64, value_end_ - list.zero_bits));
  if (const auto found = context.task.restrictions.find(leaf);
      found != context.task.restrictions.end()) {
    known_ = found->second;
  }
  Scratch scratch(*this);
  inner_rows_ = tabulate(inner_, inner_buffer_, scratch);
  if (is_on_demand_) outer_rows_ = tabulate(outer_, outer_buffer_, scratch);
  if (!has_inner_runs(list, context.shape, key_bits_)) {
    matcher_.index(inner_rows_, inner_.size, 0, key_bits_);
    return;
  }
  inner_runs_.emplace(context.budget, inner_rows_, inner_.size, row_words_, key_bits_);
  inner_buffer_.release();
  if (!is_on_demand_) return;
  outer_rows_ =
      outer_runs_.emplace(context.budget, outer_rows_, outer_.size, row_words_, key_bits_).rows();
  outer_buffer_.release();
}

LeafSource::Factor LeafSource::factor_of(std::span<const Slot> slots, bool is_inner,
                                         size_t first_position_bit) const {
  Factor factor{slots, is_inner, first_position_bit};
  factor.packer.add(dropped_bits_, 0, value_end_ - dropped_bits_);
  // The column after the slots' choices is zero, and fills what this factor leaves to the other.
  const size_t zeros = 64 * (value_words_ + slots.size());
  size_t bit = value_end_ - dropped_bits_;
  const auto pad_to = [&](size_t end) {
    for (; bit < end; bit += std::min(end - bit, 64 - bit % 64)) {
      if (bit % 64 == 0) factor.packer.add(zeros, bit, 1);
    }
  };
  pad_to(first_position_bit);
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    factor.packer.add(64 * (value_words_ + slot), bit, slot_bits(slots[slot]));
    bit += slot_bits(slots[slot]);
    factor.size *= slots[slot].size();
  }
  pad_to(64 * row_words_);
  return factor;
}

void LeafSource::add_values(size_t block, std::span<const uint64_t> indices, bool subtract,
                            Scratch& scratch) const {
  const Columns terms = scratch.terms.columns();
  const List& list = context_.list(leaf_);
  if (context_.tables.has_table(block) && (list.slots.size() > 1 || list.slots[0].picks == 2)) {
    for (size_t word = 0; word < value_words_; ++word) {
      const uint64_t* table = context_.tables.window(block, static_cast<int>(64 * word));
      for (size_t at = 0; at < indices.size(); ++at) terms[word][at] = table[indices[at]];
    }
  } else {
    context_.tables.compute(block, indices, value_words_, terms);
  }
  accumulate(group_, subtract, terms, value_words_, indices.size(), scratch.sums.columns());
}

void LeafSource::fill(const Factor& factor, uint64_t first, size_t count, Scratch& scratch,
                      Columns rows) const {
  const ListConstants& constants = context_.constants(leaf_);
  const Columns sums = scratch.sums.columns();
  for (size_t word = 0; word < value_words_; ++word) {
    std::fill_n(sums[word], count, factor.is_inner ? 0 : constants.added.words[word]);
  }
  std::array<std::array<uint64_t, batch_entries>, 2> indices;
  uint64_t period = 1;  // a slot's choice moves on after this many of the factor's
  for (size_t number = 0; number < factor.slots.size(); period *= factor.slots[number++].size()) {
    const Slot slot = factor.slots[number];
    uint64_t* choices = sums[value_words_ + number];
    list_choices(first, count, period, slot.size(), choices);
    if (slot.picks == 1) {
      for (size_t at = 0; at < count; ++at) indices[0][at] = slot.first + choices[at];
    } else {
      for (size_t at = 0; at < count; ++at)
        std::tie(indices[0][at], indices[1][at]) = std::tuple_cat(indices_of(slot, choices[at]));
    }
    for (int pick = 0; pick < slot.picks; ++pick) {
      add_values(slot.block, {indices[pick].data(), count}, constants.negated, scratch);
    }
  }
  std::fill_n(sums[value_words_ + factor.slots.size()], count, 0);
  factor.packer.apply(sums, count, rows.from(1));
  std::copy_n(sums[0], count, rows[0]);
  if (!factor.is_inner || group_ == Group::exclusive_or) return;
  // An entry is outer - inner, so the inner row and its key are negated.
  const Columns terms = scratch.terms.columns();
  for (size_t word = 0; word < row_words_; ++word) {
    std::copy_n(rows[1 + word], count, terms[word]);
    std::fill_n(rows[1 + word], count, 0);
  }
  accumulate(group_, true, terms, row_words_, count, rows.from(1));
  for (size_t at = 0; at < count; ++at) rows[0][at] = -rows[0][at];
}

Rows LeafSource::tabulate(const Factor& factor, Buffer& buffer, Scratch& scratch) const {
  auto* table = buffer.room_for<uint64_t>((1 + row_words_) * factor.size);
  for (uint64_t first = 0; first < factor.size; first += batch_entries) {
    const size_t count = std::min<uint64_t>(batch_entries, factor.size - first);
    fill(factor, first, count, scratch, scratch.outer.columns());
    for (size_t word = 0; word <= row_words_; ++word) {
      std::copy_n(scratch.outer.columns()[word], count, table + word * factor.size + first);
    }
  }
  return Rows::of_columns(table, factor.size);
}

bool LeafSource::emit(Columns sums, size_t count, Scratch& scratch, const EntrySink& sink) const {
  if (known_) {
    std::array<uint32_t, batch_entries> kept;
    size_t keeps = 0;
    for (uint32_t at = 0; at < count; ++at) {
      kept[keeps] = at;
      keeps += field_of(sums.rows(), at, position_bit_, known_->bits) == known_->position ? 1 : 0;
    }
    keep_entries({kept.data(), keeps}, row_words_, sums);
    count = keeps;
  }
  const ListGeometry& own = context_.geometry[leaf_];
  const bool is_laid_out =
      own.first_bit == dropped_bits_ && position_bit_ == static_cast<size_t>(own.value_bits);
  if (is_on_demand_ && is_laid_out) return sink(sums, nullptr, count);
  to_entry_.apply(sums, count, scratch.entries.columns());
  to_key_.apply(sums, count, scratch.keys.columns());
  return sink(scratch.entries.columns(), scratch.keys.columns()[0], count);
}

bool LeafSource::meet_inner(Rows outer, size_t count, uint64_t part, Scratch& scratch,
                            const EntrySink& sink) const {
  // The part's bits stay in the sum: they are above no carry, and are not stored.
  const uint64_t wanted = part << context_.list(leaf_).zero_bits;
  if (inner_runs_) {
    const Columns sums = scratch.sums.columns();
    return inner_runs_->meet(outer, count, wanted, sums,
                             [&](size_t filled) { return emit(sums, filled, scratch, sink); });
  }
  const KeyOffset offset =
      group_ == Group::exclusive_or ? KeyOffset{wanted, 0} : KeyOffset{0, -wanted};
  int64_t visits = INT64_MAX;
  return matcher_.match(outer, count, offset, visits, [&](std::span<const Pair> pairs) {
    const Columns sums = scratch.sums.columns();
    gather_difference(group_, pairs, outer.from_word(1), inner_rows_.from_word(1), row_words_, sums,
                      scratch.terms.columns());
    return emit(sums, pairs.size(), scratch, sink);
  });
}

void LeafSource::run_task(uint64_t task, Scratch& scratch, const EntrySink& sink) const {
  const auto [begin, end] = share_of(outer_.size, tasks_, task);
  const Columns outer = scratch.outer.columns();
  for (uint64_t first = begin; first < end; first += batch_entries) {
    const size_t count = std::min<uint64_t>(batch_entries, end - first);
    fill(outer_, first, count, scratch, outer);
    const bool takes_all = inner_.slots.empty() && key_bits_ == 0;
    if (!(takes_all ? emit(outer.from(1), count, scratch, sink)
                    : meet_inner(outer.rows(), count, 0, scratch, sink)))
      return;
  }
}

void LeafSource::make_part(uint64_t part, Scratch& scratch, const EntrySink& sink) const {
  meet_inner(outer_rows_, outer_.size, part, scratch, sink);
}

}  // namespace wagner

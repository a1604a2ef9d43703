#include "engine/root_sink.hpp"

#include "engine/gather.hpp"

namespace wagner {
namespace {

Wide value_of(Rows values, size_t row, int bits) {
  Wide value;
  for (size_t word = 0; word < words_for(bits); ++word) value.words[word] = values.word(row, word);
  return value.low(bits);
}

}  // namespace

RootSink::RootSink(const Context& context, RootResults& results)
    : context_(context),
      results_(results),
      root_(context.plan.lists.back()),
      first_bit_(context.geometry[root_.left].first_bit),
      values_(context, context.plan.root()),
      filter_words_(1) {
  if (context.shape.filter) to_filter_.add(context.shape.filter->match_bits - first_bit_, 0, 64);
  if (context.list(root_.left).layout.has_all_positions() &&
      context.list(root_.right).layout.has_all_positions()) {
    left_fields_.emplace(context.plan, root_.left, context.geometry[root_.left].value_bits);
    right_fields_.emplace(context.plan, root_.right, context.geometry[root_.right].value_bits);
  }
}

void RootSink::check(std::span<const Pair> pairs, const Bucket& left, const Bucket& right,
                     uint64_t ordinal) {
  const Columns values = values_.compute(pairs, left, right);
  if (context_.shape.filter) {
    std::array<uint32_t, batch_entries> light;
    to_filter_.apply(values, pairs.size(), filter_words_.columns());
    const size_t count = select_light(filter_words_.columns()[0], pairs.size(),
                                      context_.shape.filter->max_weight, light.data());
    for (size_t at = 0; at < count; ++at) report(pairs[light[at]], left, right, ordinal);
    return;
  }
  for (size_t at = 0; at < pairs.size(); ++at) {
    if (context_.plan.method == Method::pollard) {
      results_.offer_least(value_of(values.rows(), at, values_.bits()) << first_bit_);
    } else if (values_.is_zero(at)) {
      report(pairs[at], left, right, ordinal);
    }
  }
}

KnownEntry RootSink::known_entry(int list, const Bucket& bucket, uint32_t row,
                                 uint64_t ordinal) const {
  const ListGeometry& own = context_.geometry[list];
  const List& node = context_.list(list);
  const uint64_t part = PartMap{node.layout.part_bits}.ordinal_of(ordinal);
  KnownEntry entry{(value_of(bucket.values, row, values_.bits()) << first_bit_) ^
                   (Wide::of(part) << node.zero_bits)};
  for (int bit = 0; bit < own.position_bits; bit += 64) {
    entry.positions.push_back(
        field_of(bucket.rows, row, own.value_bits + bit, std::min(64, own.position_bits - bit)));
  }
  return entry;
}

void RootSink::report(Pair pair, const Bucket& left, const Bucket& right, uint64_t ordinal) {
  if (!left_fields_ || !right_fields_) {
    results_.add(ordinal, OpenMatch{known_entry(root_.left, left, left_of(pair), ordinal),
                                    known_entry(root_.right, right, right_of(pair), ordinal)});
    return;
  }
  picks_.clear();
  left_fields_->append_picks(left.rows, left_of(pair), picks_);
  right_fields_->append_picks(right.rows, right_of(pair), picks_);
  if (auto solution = context_.task.accept(picks_)) results_.add(ordinal, std::move(*solution));
}

}  // namespace wagner

#include "engine/join.hpp"

#include <algorithm>
#include <cmath>

#include "plan/step_time.hpp"

namespace wagner {
namespace {

// A part up to this size is joined whole. A larger one is split into buckets of the second size.
constexpr double whole_part_log2_bytes = 18.25;
constexpr double bucket_log2_bytes = 15;
// A part may take this many visits and this multiple of the expected ones. Beyond that the input
// has so many equal values that the join would not end in useful time.
constexpr double free_visits = 1 << 25;
constexpr double visits_margin = 64;

int bucket_bits_of(const Context& context, const List& join, int key_bits) {
  double log2_bytes = 0;
  for (const int input : {join.left, join.right}) {
    const ListGeometry& own = context.geometry[input];
    log2_bytes = std::max(log2_bytes, own.log2_entries - context.list(input).layout.part_bits +
                                          std::log2(std::max(8, own.entry_bytes())));
  }
  if (log2_bytes <= whole_part_log2_bytes) return 0;
  return std::min(
      {static_cast<int>(std::lround(log2_bytes - bucket_log2_bytes)), key_bits, max_bucket_bits});
}

// Names the list whose read fails.
template <typename Work>
void reading(int list, Work&& work) {
  try {
    work();
  } catch (const fs::Error& error) {
    if (error.kind() == fs::Error::Kind::corrupt) throw CorruptList(list, error.what());
    throw;
  }
}

}  // namespace

JoinSource::JoinSource(const Context& its_context, int its_join, InputParts left_parts,
                       InputParts right_parts)
    : context(its_context),
      join(its_join),
      by_classes(join == context.plan.root() &&
                 searches_classes(context.plan, context.geometry, context.shape)) {
  const List& list = context.list(join);
  const int first_bit = context.geometry[list.left].first_bit;
  key_bits = std::min(64, list.zero_bits - first_bit);
  bucket_bits = by_classes ? key_bits : bucket_bits_of(context, list, key_bits);
  // A class needs nothing of a value but its filter word.
  const int value_bit = by_classes ? list.zero_bits : first_bit;
  const int bits = context.working_end(join) - value_bit;
  left.emplace(context, list.left, left_parts.parts, left_parts.trail, bucket_bits, value_bit,
               bits);
  if (!list.joins_itself())
    right.emplace(context, list.right, right_parts.parts, right_parts.trail, bucket_bits, value_bit,
                  bits);
  left->gives_column = by_classes;
  if (right) right->gives_column = by_classes;
}

Join::Join(const JoinSource& source, JoinBuffers& buffers, RootResults* results, EntrySink sink,
           std::function<bool(uint64_t)> goes_on)
    : source_(source),
      matcher_(buffers.matcher),
      sink_(std::move(sink)),
      goes_on_(std::move(goes_on)),
      left_(*source.left, buffers.left) {
  const Context& context = source.context;
  if (source.right) right_.emplace(*source.right, buffers.right);
  key_offset_ = results != nullptr ? root_.emplace(context, *results).key_offset()
                                   : combiner_.emplace(context, source.join).key_offset();
  if (!source.by_classes) return;
  const Filter& filter = *context.shape.filter;
  const double log2_class = context.geometry[context.list(source.join).right].log2_entries -
                            context.plan.key_bits(source.join);
  classes_.emplace(context.budget, lead_bits(log2_class, filter), filter.max_weight);
}

void Join::prefetch(uint64_t ordinal) {
  const List& join = source_.context.list(source_.join);
  reading(join.left, [&] { left_.prefetch(ordinal); });
  if (right_) reading(join.right, [&] { right_->prefetch(ordinal); });
}

uint64_t Join::load(uint64_t ordinal) {
  const List& join = source_.context.list(source_.join);
  const ListGeometry& left = source_.left->geometry;
  const int part_bits = source_.left->list.layout.part_bits;
  const uint64_t part = PartMap{part_bits}.ordinal_of(ordinal);
  uint64_t entries = 0;
  reading(join.left, [&] { entries += left_.load(ordinal, part); });
  if (right_) reading(join.right, [&] { entries += right_->load(ordinal, part); });
  if (left.has_trail && entries >> left.index_bits != 0)
    throw Skew("has a part that references cannot number");
  const double pairs = std::exp2(source_.context.geometry[source_.join].log2_entries - part_bits);
  visits_ = static_cast<int64_t>(
      std::min(0x1p62, free_visits + visits_margin * (pairs + static_cast<double>(entries))));
  return entries;
}

bool Join::search_class(const Bucket& left, const Bucket& right, uint64_t ordinal) {
  const auto words = [](const Bucket& bucket) {
    return std::span(reinterpret_cast<const uint64_t*>(bucket.values.base), bucket.count);
  };
  const ClassSearch::Sink sink = [&](Pair pair) {
    root_->report(pair, left, right, ordinal);
    return goes_on_(ordinal);
  };
  return right_ ? classes_->between(words(left), words(right), sink)
                : classes_->within(words(left), sink);
}

bool Join::match_bucket(const Bucket& left, const Bucket& right, uint64_t ordinal) {
  const PairSink sink = [&](std::span<const Pair> pairs) {
    if (!root_) return combiner_->combine(pairs, left, right, ordinal, sink_);
    root_->check(pairs, left, right, ordinal);
    return goes_on_(ordinal);
  };
  matcher_.index(right.values, right.count, source_.bucket_bits, source_.key_bits);
  return right_ ? matcher_.match(left.values, left.count, key_offset_, visits_, sink)
                : matcher_.match_within(visits_, sink);
}

void Join::match(uint64_t ordinal) {
  const uint64_t mask = low_mask(source_.bucket_bits);
  for (uint64_t number = 0; number <= mask && goes_on_(ordinal); ++number) {
    const Bucket left = left_.bucket(number);
    const Bucket right =
        right_ ? right_->bucket(((number ^ key_offset_.flip) + key_offset_.shift) & mask) : left;
    if (left.count == 0 || right.count == 0) continue;
    if (!(classes_ ? search_class(left, right, ordinal) : match_bucket(left, right, ordinal)))
      return;
  }
}

}  // namespace wagner

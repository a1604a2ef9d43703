#include "engine/join_input.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/gather.hpp"

namespace wagner {
namespace {

constexpr double stretch_log2 = 15;

}  // namespace

InputSource::InputSource(const Context& context, int its_list, StoredList* its_parts,
                         StoredList* its_trail, int its_bucket_bits, int value_bit, int bits)
    : list(context.list(its_list)),
      geometry(context.geometry[its_list]),
      parts(its_parts),
      trail(its_trail),
      bucket_bits(its_bucket_bits),
      window_shift(value_bit - geometry.first_bit) {
  if (parts == nullptr) leaf.emplace(context, its_list);
  if (!geometry.is_recomputed()) return;
  const PositionFields fields(context.plan, its_list, geometry.value_bits);
  const Wide& offset = context.constants(its_list).offset;
  values.emplace(fields, context.tables, offset, value_bit, bits);
  const double log2_bucket = geometry.log2_entries - list.layout.part_bits - bucket_bits;
  stretch_buckets <<= std::lround(std::clamp<double>(stretch_log2 - log2_bucket, 0, bucket_bits));
  if (geometry.value_bits < bucket_bits)
    bucket_keys.emplace(fields, context.tables, offset, geometry.first_bit, bucket_bits);
}

JoinInput::JoinInput(const InputSource& source, InputBuffers& buffers)
    : source_(source), buffers_(buffers), entry_bytes_(source.geometry.entry_bytes()) {
  if (source.leaf) scratch_.emplace(*source.leaf);
}

void JoinInput::prefetch(uint64_t ordinal) {
  if (source_.parts == nullptr || source_.parts->store() == nullptr ||
      source_.parts->entries(ordinal) == 0)
    return;
  read_ = source_.parts->start_read(ordinal, buffers_.loaded);
}

void JoinInput::sort(PartSorter::Pieces pieces) {
  if (source_.bucket_bits == 0) {
    sorted_.starts = {0, static_cast<uint32_t>(count_rows(pieces))};
    sorted_.rows = source_.leaf ? Rows{pieces[0].rows, (entry_bytes_ + 7) / 8 * 8}
                                : buffers_.sorter.concatenate(pieces, entry_bytes_);
    return;
  }
  PartSorter::KeySource keys;
  if (source_.bucket_keys) {
    keys = [this](Rows rows, size_t count, uint64_t* out) {
      source_.bucket_keys->run(0, rows, count, out);
    };
  }
  buffers_.sorter.split(pieces, source_.leaf ? (entry_bytes_ + 7) / 8 * 8 : entry_bytes_,
                        source_.bucket_bits, keys, sorted_);
}

void JoinInput::make(uint64_t part) {
  const size_t stride = (entry_bytes_ + 7) / 8 * 8;
  StoredList::Piece made{buffers_.loaded.room_for(0), 0};
  source_.leaf->make_part(part, *scratch_, [&](Columns entries, const uint64_t*, size_t count) {
    made.rows = buffers_.loaded.extend(made.count * stride, (made.count + count) * stride);
    write_rows(entries, count, made.rows + made.count * stride, stride);
    made.count += count;
    return true;
  });
  sort({&made, 1});
}

void JoinInput::load_from_ram(uint64_t ordinal) {
  StoredList::Part& part = source_.parts->part(ordinal);
  if (!part.bucket_starts.empty()) {
    sorted_ = {buffers_.sorter.concatenate(part.pieces, entry_bytes_), part.bucket_starts};
    return;
  }
  sort(part.pieces);
  if (source_.list.keep != Keep::kept) {
    source_.parts->free_part(ordinal);
  } else if (source_.bucket_bits > 0) {
    write_back(sorted_, part.pieces, entry_bytes_);
    part.bucket_starts = sorted_.starts;
  }
}

size_t JoinInput::load(uint64_t ordinal, uint64_t part) {
  stretch_.reset();
  if (source_.leaf) {
    make(part);
  } else if (source_.parts->store() == nullptr) {
    load_from_ram(ordinal);
  } else if (auto read = std::exchange(read_, std::nullopt)) {
    read->first.wait();
    sort({&read->second, 1});
  } else {
    sort({});
  }
  if (source_.trail != nullptr) write_trail(ordinal);
  return sorted_.size();
}

// References count the rows of a sorted part, so its trail is in that order, in full chunks.
void JoinInput::write_trail(uint64_t ordinal) const {
  StoredList& trail = *source_.trail;
  const size_t stride = trail.entry_bytes();
  const size_t first_bit = source_.geometry.value_bits;
  for (size_t first = 0; first < sorted_.size(); first += trail.chunk_entries()) {
    const size_t count = std::min(trail.chunk_entries(), sorted_.size() - first);
    std::byte* const chunk = trail.pool().take();
    const Rows rows{sorted_.rows.from_row(first).base + first_bit / 8, sorted_.rows.stride};
    const size_t shift = first_bit % 8;
    if (stride < 8) {
      for (size_t row = 0; row < count; ++row)
        store_word(chunk + row * stride, rows.word(row) >> shift);
    } else {
      for (size_t row = 0; row < count; ++row) {
        for (size_t byte = 0; byte < stride; byte += 8)
          store_word(chunk + row * stride + byte, field_of(rows, row, shift + 8 * byte, 64));
      }
    }
    if (trail.store() == nullptr) {
      trail.adopt(ordinal, {chunk, count});
    } else {
      trail.append(ordinal, {chunk, count * stride});
      trail.pool().give_back({&chunk, 1});
    }
  }
}

void JoinInput::work_out_values(uint64_t stretch) {
  const Rows rows = sorted_.rows.from_row(sorted_.starts[stretch]);
  const size_t count = sorted_.starts[stretch + source_.stretch_buckets] - sorted_.starts[stretch];
  const size_t words = source_.values ? source_.values->words() : 1;
  auto* values = buffers_.values.room_for<uint64_t>(words * count);
  if (source_.values) {
    for (size_t word = 0; word < words; ++word)
      source_.values->run(word, rows, count, values + word * count);
  } else {
    for (size_t row = 0; row < count; ++row)
      values[row] = field_of(rows, row, source_.window_shift, 64);
  }
  stretch_ = stretch;
  stretch_values_ = Rows::of_columns(values, count);
}

Bucket JoinInput::bucket(uint64_t number) {
  const uint32_t first = sorted_.starts[number];
  const Rows rows = sorted_.rows.from_row(first);
  Bucket bucket{rows, rows, sorted_.starts[number + 1] - first, first};
  if (!source_.values && !source_.gives_column) return bucket;
  const uint64_t stretch = number & -source_.stretch_buckets;
  if (stretch_ != stretch) work_out_values(stretch);
  bucket.values = stretch_values_.from_row(first - sorted_.starts[stretch]);
  return bucket;
}

}  // namespace wagner

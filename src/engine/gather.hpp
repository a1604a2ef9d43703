// From pairs of rows to columns.
#pragma once

#include "engine/batch.hpp"
#include "problems/shape.hpp"

namespace wagner {

void gather_left(std::span<const Pair> pairs, Rows rows, size_t words, Columns out);
void gather_right(std::span<const Pair> pairs, Rows rows, size_t words, Columns out);

// left - right in the group. `scratch` needs as many words as `out`.
void gather_difference(Group group, std::span<const Pair> pairs, Rows left, Rows right,
                       size_t words, Columns out, Columns scratch);

// Keeps the entries whose number is listed, in ascending order.
void keep_entries(std::span<const uint32_t> kept, size_t words, Columns entries);

// The `bits` bits of a row from `first` on, for up to 64 bits.
uint64_t field_of(Rows rows, size_t row, size_t first, int bits);

}  // namespace wagner

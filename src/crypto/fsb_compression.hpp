// The compression function of the six FSB variants, written for clarity. Verifiers use it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crypto/fsb_matrix.hpp"

namespace wagner {

struct FsbInput {
  std::vector<uint8_t> chaining, block;

  bool operator==(const FsbInput&) const = default;
};

// How many message bits select a column in one of the w blocks, beside one chaining byte.
int fsb_message_bits(const FsbParameters& parameters);
size_t fsb_block_bytes(const FsbParameters& parameters);

// The input that selects these columns. They are numbered within the whole matrix, and in order.
FsbInput fsb_input(const FsbParameters& parameters,
                   std::span<const uint64_t> one_column_of_each_block);

std::vector<uint8_t> fsb_compress(const FsbMatrix& matrix, const FsbInput& input);

}  // namespace wagner

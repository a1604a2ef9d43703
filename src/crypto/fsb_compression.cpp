#include "crypto/fsb_compression.hpp"

#include <bit>
#include <cassert>

namespace wagner {

int fsb_message_bits(const FsbParameters& parameters) {
  return std::countr_zero(parameters.n / parameters.w) - 8;
}

size_t fsb_block_bytes(const FsbParameters& parameters) {
  return parameters.w * fsb_message_bits(parameters) / 8;
}

FsbInput fsb_input(const FsbParameters& parameters,
                   std::span<const uint64_t> one_column_of_each_block) {
  assert(fsb_variant_of(parameters) && std::ssize(one_column_of_each_block) == parameters.w);
  const int message_bits = fsb_message_bits(parameters);
  FsbInput input{.block = std::vector<uint8_t>(fsb_block_bytes(parameters))};
  size_t place = 0;
  for (const uint64_t column : one_column_of_each_block) {
    input.chaining.push_back(column % 256);
    for (int bit = message_bits - 1; bit >= 0; --bit, ++place) {
      input.block[place / 8] |= (column >> (8 + bit) & 1) << (7 - place % 8);
    }
  }
  return input;
}

std::vector<uint8_t> fsb_compress(const FsbMatrix& matrix, const FsbInput& input) {
  const FsbParameters& parameters = matrix.parameters();
  assert(std::ssize(input.chaining) == parameters.w &&
         input.block.size() == fsb_block_bytes(parameters));
  std::vector<uint8_t> sum(parameters.r / 8);
  std::vector<uint8_t> column(sum.size());
  size_t place = 0;
  for (int block = 0; block < parameters.w; ++block) {
    uint64_t message = 0;
    for (int bit = 0; bit < fsb_message_bits(parameters); ++bit, ++place) {
      message = 2 * message + (input.block[place / 8] >> (7 - place % 8) & 1);
    }
    matrix.column(block * (parameters.n / parameters.w) + 256 * message + input.chaining[block],
                  column);
    for (size_t byte = 0; byte < sum.size(); ++byte) sum[byte] ^= column[byte];
  }
  return sum;
}

}  // namespace wagner

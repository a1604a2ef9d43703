// Whirlpool (ISO/IEC 10118-3) of many messages of one length, 64 at a time with AVX-512 and 32 with
// AVX2.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wagner {

// Only the start of a digest is computed, which saves most of the last round.
constexpr size_t whirlpool_start_bytes = 16;

struct MessageRows {
  const uint8_t* first;
  size_t count;
  size_t message_bytes;  // a multiple of 4
  size_t stride_bytes;
};

// Fills whirlpool_start_bytes for each message.
void whirlpool_starts(const MessageRows& messages, uint8_t* starts);

}  // namespace wagner

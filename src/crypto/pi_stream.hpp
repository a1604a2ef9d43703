// FSB's source of constants: the parities of the decimal digits of pi after the point, packed with
// the first digit in the top bit.
#pragma once

#include <cstdint>
#include <vector>

namespace wagner {

// What the six variants need. The build computes this much and embeds it.
constexpr uint64_t embedded_pi_stream_bytes = 272384;

// Instant up to the embedded length.
std::vector<uint8_t> pi_stream(uint64_t bytes);

// Always computes the digits, which takes seconds for each million.
std::vector<uint8_t> compute_pi_stream(uint64_t bytes);

}  // namespace wagner

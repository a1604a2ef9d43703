// The key stream of AES-128-CTR (NIST SP 800-38A) at any counters, on the processor's AES
// instructions where it has them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace wagner {

using AesKey = std::array<uint8_t, 16>;
constexpr size_t aes_block_bytes = 16;

// Block i is the encryption of `nonce || counters[i]`, both as big-endian 64-bit words. The key is
// expanded in each call, so a batch should have a hundred counters or more.
void aes128_ctr_blocks(const AesKey& key, uint64_t nonce, std::span<const uint64_t> counters,
                       std::span<uint8_t> blocks);

}  // namespace wagner

// FSB's compression function on a run of blocks. Columns are cut from the windows as they are
// needed, which keeps the whole matrix within the L2 cache.
#include "crypto/fsb_hash.hpp"

#include <algorithm>
#include <bit>

#include "crypto/bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crypto/fsb_hash.simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wagner::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <size_t variant_index>
struct Compression {
  static constexpr FsbParameters size = fsb_variant_parameters[variant_index];
  static constexpr uint32_t block_columns = size.n / size.w;
  static constexpr size_t message_bits = std::countr_zero(block_columns) - 8;
  static constexpr size_t block_bytes = size.w * message_bits / 8;
  static constexpr size_t state_bytes = size.r / 8;

  using Tag = hn::CappedTag<uint64_t, (size.r <= 256 ? 4 : 8)>;
  static constexpr size_t vector_bytes = 8 * hn::MaxLanes(Tag{});
  static constexpr size_t vectors = (state_bytes + vector_bytes - 1) / vector_bytes;

  // The bit of the windows at which each selected column starts.
  static HWY_INLINE void locate(const uint8_t* block, const uint8_t* state, uint32_t* starts) {
    uint8_t selectors[size.w];
    for (size_t group = 0; group < size.w / 8; ++group) {
      // Eight selectors fill whole bytes. The load must not pass the end of the block.
      const size_t first = std::min(group * message_bits, block_bytes - 8);
      const uint64_t bits = load_big64(block + first) << (8 * (group * message_bits - first));
      store_big64(&selectors[8 * group], spread(bits >> (64 - 8 * message_bits)));
    }
    for (uint32_t i = 0; i < size.w; ++i) {
      const uint32_t column = i * block_columns + 256 * selectors[i] + state[state_bytes - 1 - i];
      starts[i] = column + column / size.r * size.r;
    }
  }

  // Gives each of eight selectors a byte.
  static HWY_INLINE uint64_t spread(uint64_t bits) {
    constexpr uint64_t low_half = (uint64_t{1} << 4 * message_bits) - 1;
    constexpr uint64_t low_quarters = ((uint64_t{1} << 2 * message_bits) - 1) * 0x100000001;
    constexpr uint64_t low_eighths = ((uint64_t{1} << message_bits) - 1) * 0x1000100010001;
    constexpr size_t gap = 8 - message_bits;
    bits = (bits & low_half) | (bits & ~low_half) << 4 * gap;
    bits = (bits & low_quarters) | (bits & ~low_quarters) << 2 * gap;
    return (bits & low_eighths) | (bits & ~low_eighths) << gap;
  }

  static HWY_INLINE hn::Vec<Tag> load(const uint8_t* bytes) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(Tag{}, load_little<uint64_t>(bytes));
#else
    return hn::BitCast(Tag{}, hn::LoadU(hn::Repartition<uint8_t, Tag>{}, bytes));
#endif
  }

  static void run(const uint8_t* windows, std::span<const uint8_t> blocks, uint8_t* chaining) {
    HWY_ALIGN uint64_t words[vectors * vector_bytes / 8];
    auto* state = reinterpret_cast<uint8_t*>(words);
    std::copy_n(chaining, state_bytes, state);
    for (size_t done = 0; done < blocks.size(); done += block_bytes) {
      uint32_t starts[size.w];
      locate(&blocks[done], state, starts);
      hn::Vec<Tag> sum[vectors];
      for (auto& vector : sum) vector = hn::Zero(Tag{});
      for (const uint32_t start : starts) {
        const uint8_t* column = windows + start / 8;
        const int shift = static_cast<int>(start % 8);
#pragma GCC unroll 32
        for (size_t i = 0; i < vectors; ++i, column += vector_bytes) {
          // The two loads overlap, and agree where they do.
          sum[i] = hn::Xor(sum[i], hn::Or(hn::ShiftRightSame(load(column), shift),
                                          hn::ShiftLeftSame(load(column + 1), 8 - shift)));
        }
      }
      for (size_t i = 0; i < vectors; ++i) hn::Store(sum[i], Tag{}, words + i * vector_bytes / 8);
    }
    std::copy_n(state, state_bytes, chaining);
  }
};

void compress_fsb_blocks(size_t variant_index, const uint8_t* windows,
                         std::span<const uint8_t> blocks, uint8_t* chaining) {
  constexpr std::array kernels{Compression<0>::run, Compression<1>::run, Compression<2>::run,
                               Compression<3>::run, Compression<4>::run, Compression<5>::run};
  kernels[variant_index](windows, blocks, chaining);
}

}  // namespace
}  // namespace wagner::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wagner {

HWY_EXPORT(compress_fsb_blocks);

void FsbHash::compress(std::span<const uint8_t> blocks) {
  HWY_DYNAMIC_DISPATCH(compress_fsb_blocks)(variant_index_, windows_->data(), blocks,
                                            state_.data());
}

}  // namespace wagner
#endif

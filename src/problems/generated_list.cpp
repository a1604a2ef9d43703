#include "problems/generated_list.hpp"

#include <gmp.h>

#include <algorithm>
#include <variant>

#include "crypto/aes_batch.hpp"
#include "crypto/blake2b_batch.hpp"
#include "crypto/sha256_batch.hpp"

namespace wagner {
namespace {

// A number this much wider than the modulus is close to uniform once reduced.
constexpr int reduction_margin_bits = 64;
constexpr size_t values_at_once = 128;

class GeneratedList : public ValueList {
 public:
  GeneratedList(const Generator& generator, uint32_t list, uint64_t size)
      : generator_(generator),
        list_(list),
        size_(size),
        drawn_bits_(generator.bits + (generator.modulus ? reduction_margin_bits : 0)) {
    std::vector<uint8_t> prefix = generator.seed;
    prefix.resize(prefix.size() + sizeof list);
    store_little(&prefix[generator.seed.size()], list);
    if (generator.name == "aes") {
      std::ranges::copy(generator.seed, source_.emplace<AesKey>().begin());
    } else if (generator.name == "sha256") {
      source_.emplace<Sha256Batch>(prefix, 8);
      block_bytes_ = Sha256Batch::stride_bytes;
    } else {
      source_.emplace<Blake2bBatch>(prefix, 8);
      block_bytes_ = Blake2bBatch::stride_bytes;
    }
    blocks_ = (drawn_bits_ + 8 * block_bytes_ - 1) / (8 * block_bytes_);
  }

  uint64_t size() const override { return size_; }
  double value_ns() const override {
    return static_cast<double>(blocks_) * (block_bytes_ == aes_block_bytes ? 3 : 55) +
           (generator_.modulus ? 30 : 0);
  }

  void values(std::span<const uint64_t> indices, uint64_t* words) const override {
    std::vector<uint64_t> counters(values_at_once * blocks_);
    std::vector<uint8_t> stream(counters.size() * block_bytes_ + 8);
    while (!indices.empty()) {
      const size_t count = std::min(values_at_once, indices.size());
      for (size_t block = 0, blocks = blocks_; blocks > 1 && block < blocks; ++block) {
        for (size_t at = 0; at < count; ++at)
          counters[at * blocks + block] = indices[at] * blocks + block;
      }
      fill({blocks_ > 1 ? counters.data() : indices.data(), count * blocks_},
           {&stream[8], count * blocks_ * block_bytes_});
      to_values(&stream[8], count, words);
      words += count * words_for(generator_.bits);
      indices = indices.subspan(count);
    }
  }

 private:
  void fill(std::span<const uint64_t> counters, std::span<uint8_t> stream) const {
    if (const auto* key = std::get_if<AesKey>(&source_))
      aes128_ctr_blocks(*key, list_, counters, stream);
    if (const auto* hash = std::get_if<Sha256Batch>(&source_)) hash->hash(counters, stream);
    if (const auto* hash = std::get_if<Blake2bBatch>(&source_)) hash->hash(counters, stream);
  }

  // The first drawn_bits_ bits of each value's blocks, as a big-endian number. Eight bytes before
  // the first must be readable.
  void read_numbers(const uint8_t* bytes, size_t count, uint64_t* numbers) const {
    const size_t width = words_for(drawn_bits_);
    const size_t stride = blocks_ * block_bytes_;
    const int spare = static_cast<int>(64 * width) - drawn_bits_;
    for (size_t word = 0; word < width; ++word) {
      const uint8_t* from = bytes + 8 * (width - 1 - word);
      const uint64_t mask = low_mask(word + 1 == width ? 64 - spare : 64);
      const uint64_t factor = uint64_t{1} << (63 - spare) << 1;
      for (size_t at = 0; at < count; ++at, from += stride)
        numbers[at * width + word] =
            (load_big64(from) >> spare | load_big64(from - 8) * factor) & mask;
    }
  }

  void to_values(const uint8_t* bytes, size_t count, uint64_t* words) const {
    if (!generator_.modulus) {
      read_numbers(bytes, count, words);
      return;
    }
    const size_t width = words_for(generator_.bits);
    std::array<uint64_t, 8> drawn{};
    std::array<uint64_t, 8> quotient{};
    for (size_t at = 0; at < count; ++at) {
      read_numbers(bytes + at * blocks_ * block_bytes_, 1, drawn.data());
      mpn_tdiv_qr(quotient.data(), words + at * width, 0, drawn.data(),
                  static_cast<mp_size_t>(words_for(drawn_bits_)), generator_.modulus->words.data(),
                  static_cast<mp_size_t>(width));
    }
  }

  Generator generator_;
  uint32_t list_;
  uint64_t size_;
  int drawn_bits_;
  std::variant<AesKey, Sha256Batch, Blake2bBatch> source_;
  size_t block_bytes_ = aes_block_bytes;
  size_t blocks_ = 1;  // for each value
};

}  // namespace

std::unique_ptr<ValueList> generated_list(const Generator& generator, uint32_t list,
                                          uint64_t size) {
  return std::make_unique<GeneratedList>(generator, list, size);
}

}  // namespace wagner

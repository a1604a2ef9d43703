// Aligned memory, checksums, and the little-endian fields of the metadata.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "fs/store.hpp"

namespace wagner::fs {

static_assert(std::endian::native == std::endian::little);

// The unit of I/O and of checksumming.
constexpr uint64_t page_bytes = alignment_bytes;

constexpr uint64_t divide_up(uint64_t value, uint64_t unit) {
  return value / unit + (value % unit != 0 ? 1 : 0);
}
constexpr uint64_t round_up(uint64_t value, uint64_t unit) {
  return divide_up(value, unit) * unit;
}
constexpr uint64_t round_down(uint64_t value, uint64_t unit) {
  return value - value % unit;
}

// Whole zeroed pages from the kernel, which gets them back at once when they are freed.
class Pages {
 public:
  Pages() = default;
  explicit Pages(uint64_t bytes);

  std::byte* data() const { return memory_.get(); }
  uint64_t size() const { return memory_ ? memory_.get_deleter().bytes : 0; }
  std::span<std::byte> span() const { return {data(), size()}; }

 private:
  struct Unmap {
    uint64_t bytes;
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmap> memory_;
};

uint64_t checksum(std::span<const std::byte> bytes);

// An extent's checksum starts at zero and takes in one page at a time, so it does not depend on
// the blocks in which the extent was written.
uint64_t add_page(uint64_t extent_checksum, const std::byte* page);

class FieldWriter {
 public:
  void u32(uint32_t value) { raw({reinterpret_cast<const char*>(&value), sizeof value}); }
  void u64(uint64_t value) { raw({reinterpret_cast<const char*>(&value), sizeof value}); }
  void raw(std::string_view bytes) { bytes_ += bytes; }
  void text(std::string_view bytes) {
    u32(bytes.size());
    raw(bytes);
  }

  // The frame of superblocks and commits: magic, checksum, length, then the fields, padded to
  // whole pages. The checksum covers all that follows it.
  Pages frame(std::string_view magic) const;

 private:
  std::string bytes_;
};

// The padded length that a frame's first page announces, or 0 if it lacks the magic.
uint64_t announced_frame_bytes(std::span<const std::byte> first_page, std::string_view magic);

// Reads the fields of a frame. Past their end, or in a damaged frame, it gives zeros and is no
// longer good.
class FieldReader {
 public:
  FieldReader(std::span<const std::byte> frame, std::string_view magic);

  bool good() const { return good_; }
  uint64_t bytes_left() const { return rest_.size(); }

  uint32_t u32() { return number<uint32_t>(); }
  uint64_t u64() { return number<uint64_t>(); }
  std::string_view raw(uint64_t bytes);
  std::string text() { return std::string(raw(u32())); }

 private:
  template <typename Number>
  Number number() {
    Number value = 0;
    const std::string_view bytes = raw(sizeof value);
    if (good_) std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::string_view rest_;
  bool good_ = false;
};

}  // namespace wagner::fs

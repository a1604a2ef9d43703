#include "fs/bytes.hpp"

#include <sys/mman.h>
#include <xxhash.h>
#ifdef WAGNER_XXHASH_DISPATCHES
#include <xxh_x86dispatch.h>
#endif

#include <new>

namespace wagner::fs {
namespace {

constexpr uint64_t frame_checksum_offset = 8;
constexpr uint64_t frame_length_offset = 16;
constexpr uint64_t frame_header_bytes = 24;
constexpr uint64_t huge_page_bytes = uint64_t{2} << 20;

uint64_t word_at(std::span<const std::byte> bytes, uint64_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

}  // namespace

Pages::Pages(uint64_t bytes) {
  if (bytes == 0) return;
  bytes = round_up(bytes, page_bytes);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Only a hint: small pages work as well, but take longer to pin for direct I/O.
  if (bytes >= huge_page_bytes) madvise(memory, bytes, MADV_HUGEPAGE);
  memory_ = {static_cast<std::byte*>(memory), Unmap{bytes}};
}

void Pages::Unmap::operator()(std::byte* memory) const {
  munmap(memory, bytes);
}

uint64_t checksum(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

uint64_t add_page(uint64_t extent_checksum, const std::byte* page) {
  return (std::rotl(extent_checksum, 27) ^ checksum({page, page_bytes})) * 0x9e3779b97f4a7c15;
}

Pages FieldWriter::frame(std::string_view magic) const {
  const uint64_t length = bytes_.size();
  Pages pages(frame_header_bytes + length);
  std::memcpy(pages.data(), magic.data(), magic.size());
  std::memcpy(pages.data() + frame_length_offset, &length, sizeof length);
  std::memcpy(pages.data() + frame_header_bytes, bytes_.data(), length);
  const uint64_t sum = checksum(pages.span().subspan(frame_length_offset));
  std::memcpy(pages.data() + frame_checksum_offset, &sum, sizeof sum);
  return pages;
}

uint64_t announced_frame_bytes(std::span<const std::byte> first_page, std::string_view magic) {
  if (first_page.size() < frame_header_bytes) return 0;
  if (std::memcmp(first_page.data(), magic.data(), magic.size()) != 0) return 0;
  const uint64_t length = word_at(first_page, frame_length_offset);
  return length >> 62 == 0 ? round_up(frame_header_bytes + length, page_bytes) : 0;
}

FieldReader::FieldReader(std::span<const std::byte> frame, std::string_view magic) {
  good_ = !frame.empty() && announced_frame_bytes(frame, magic) == frame.size() &&
          checksum(frame.subspan(frame_length_offset)) == word_at(frame, frame_checksum_offset);
  if (!good_) return;
  rest_ = {reinterpret_cast<const char*>(frame.data()) + frame_header_bytes,
           word_at(frame, frame_length_offset)};
}

std::string_view FieldReader::raw(uint64_t bytes) {
  good_ = good_ && bytes <= rest_.size();
  if (!good_) return {};
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

}  // namespace wagner::fs

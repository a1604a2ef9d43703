#include "engine/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

constexpr size_t page_bytes = 4 * KiB;
constexpr size_t huge_page_bytes = 2 * MiB;
// One line between chunks takes the kernels' overrun, and spreads open chunks over the cache sets.
constexpr size_t chunk_gap_bytes = 64;

size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

std::byte* map_pages(size_t bytes) {
  const size_t alignment = bytes >= huge_page_bytes ? huge_page_bytes : page_bytes;
  const size_t mapped = bytes + alignment - page_bytes;
  void* memory = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    fault("the system has no {} of memory left; lower --memory", format_bytes(bytes));
  auto* start = static_cast<std::byte*>(memory);
  const size_t skipped = -reinterpret_cast<uintptr_t>(start) % alignment;
  if (skipped > 0) munmap(start, skipped);
  if (skipped + bytes < mapped) munmap(start + skipped + bytes, mapped - skipped - bytes);
  // Where huge pages are refused, small ones serve.
  if (bytes >= huge_page_bytes) madvise(start + skipped, bytes, MADV_HUGEPAGE);
  return start + skipped;
}

}  // namespace

void MemoryBudget::take(uint64_t bytes) {
  if (used_.fetch_add(bytes) + bytes <= limit_) return;
  used_ -= bytes;
  throw Skew("outgrew the memory budget");
}

Buffer::Buffer(Buffer&& other) noexcept
    : budget_(other.budget_),
      data_(std::exchange(other.data_, nullptr)),
      bytes_(std::exchange(other.bytes_, 0)) {}

void Buffer::release() {
  if (data_ != nullptr) munmap(data_, bytes_);
  budget_->give_back(bytes_);
  data_ = nullptr;
  bytes_ = 0;
}

void Buffer::grow(size_t bytes, size_t kept) {
  // Parts differ a little in size, so a little more now saves growing again.
  size_t rounded = round_up(bytes + slack_bytes, page_bytes);
  if (data_ != nullptr) rounded = round_up(rounded + rounded / 32, page_bytes);
  if (kept == 0) release();
  budget_->take(rounded);
  std::byte* data = map_pages(rounded);
  if (kept > 0) std::memcpy(data, data_, kept);
  release();
  data_ = data;
  bytes_ = rounded;
}

std::byte* ChunkPool::take() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    const size_t stride = chunk_bytes_ + chunk_gap_bytes;
    const size_t usual =
        held_bytes_ < huge_page_bytes
            ? huge_page_bytes / 8
            : std::clamp(std::bit_floor(held_bytes_ / 128), huge_page_bytes, 8 * huge_page_bytes);
    const size_t bytes = std::max(usual - Buffer::slack_bytes, stride);
    std::byte* slab = slabs_.emplace_back(budget_).room_for(bytes);
    held_bytes_ += usual;
    for (size_t chunk = bytes / stride; chunk-- > 0;) free_.push_back(slab + chunk * stride);
  }
  std::byte* chunk = free_.back();
  free_.pop_back();
  return chunk;
}

void ChunkPool::give_back(std::span<std::byte* const> chunks) {
  const std::lock_guard lock(mutex_);
  free_.insert(free_.end(), chunks.begin(), chunks.end());
}

}  // namespace wagner

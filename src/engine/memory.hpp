// All large allocations of a rank, counted against its budget.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <stdexcept>
#include <vector>

namespace wagner {

// The input is far less uniform than the plan assumes. The step adds the list's name.
struct Skew : std::runtime_error {
  using runtime_error::runtime_error;
};

class MemoryBudget {
 public:
  explicit MemoryBudget(uint64_t bytes) : limit_(bytes) {}

  // Throws Skew when the budget is spent.
  void take(uint64_t bytes);
  void give_back(uint64_t bytes) { used_ -= bytes; }

 private:
  uint64_t limit_;
  std::atomic<uint64_t> used_ = 0;
};

// Page-aligned memory, on huge pages where the kernel grants them. It only grows.
class Buffer {
 public:
  explicit Buffer(MemoryBudget& budget) : budget_(&budget) {}
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer() { release(); }

  // Makes room for `count` values and the kernels' overrun. Growing loses the content.
  template <typename Value = std::byte>
  Value* room_for(size_t count) {
    if (count * sizeof(Value) + slack_bytes > bytes_) grow(count * sizeof(Value), 0);
    return reinterpret_cast<Value*>(data_);
  }
  // The same, keeping the first `kept` bytes.
  std::byte* extend(size_t kept, size_t bytes) {
    if (bytes + slack_bytes > bytes_) grow(bytes + bytes / 8, kept);
    return data_;
  }

  void release();

  static constexpr size_t slack_bytes = 64;

 private:
  void grow(size_t bytes, size_t kept);

  MemoryBudget* budget_;
  std::byte* data_ = nullptr;
  size_t bytes_ = 0;
};

// Chunks of one size. Lists in RAM are made of them, so what one list frees the next can take.
class ChunkPool {
 public:
  ChunkPool(MemoryBudget& budget, size_t chunk_bytes)
      : budget_(budget), chunk_bytes_(chunk_bytes) {}

  size_t chunk_bytes() const { return chunk_bytes_; }
  std::byte* take();
  void give_back(std::span<std::byte* const> chunks);

 private:
  MemoryBudget& budget_;
  size_t chunk_bytes_;
  std::mutex mutex_;
  std::vector<Buffer> slabs_;
  std::vector<std::byte*> free_;
  size_t held_bytes_ = 0;
};

}  // namespace wagner

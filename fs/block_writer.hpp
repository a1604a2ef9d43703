// Lends out write blocks, and writes them behind a bounded queue.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "fs/bytes.hpp"
#include "fs/io_queue.hpp"
#include "fs/monitor.hpp"

namespace wagner::fs {

class BlockWriter final : private Completion {
 public:
  BlockWriter(IoQueue& queue, Monitor& monitor, uint64_t block_bytes, uint64_t queue_bytes);
  ~BlockWriter();

  uint64_t block_bytes() const { return block_bytes_; }

  std::byte* borrow();
  void give_back(std::byte* block);
  // Takes a block back by writing its start. Waits while the queue is full. `pending` counts the
  // write until it is complete.
  void write(std::span<std::byte> bytes, const Device& device, uint64_t offset, uint64_t& pending);

  void wait_for(const uint64_t& pending);
  void drain() { wait_for(in_flight_); }

 private:
  void submit_batch(std::unique_lock<std::mutex>& lock);
  void complete(const Request& request, int code) override;

  IoQueue& queue_;
  Monitor& monitor_;
  const uint64_t block_bytes_;
  const uint64_t slab_bytes_;
  const uint64_t most_in_flight_;
  // Waking the queue and the device costs as much for one write as for many.
  const uint64_t batch_size_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_settled_;
  std::vector<Pages> slabs_;
  std::vector<std::byte*> spare_;
  std::vector<Request> batch_;
  uint64_t in_flight_ = 0;  // the batch included
};

}  // namespace wagner::fs

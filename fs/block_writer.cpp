#include "fs/block_writer.hpp"

#include <algorithm>
#include <utility>

namespace wagner::fs {

// A slab is one huge page, unless the budget is so tight that rounding up to it would show.
BlockWriter::BlockWriter(IoQueue& queue, Monitor& monitor, uint64_t block_bytes,
                         uint64_t queue_bytes)
    : queue_(queue),
      monitor_(monitor),
      block_bytes_(block_bytes),
      slab_bytes_(std::max(block_bytes, std::min(std::bit_floor(queue_bytes), uint64_t{2} << 20))),
      most_in_flight_(std::max<uint64_t>(1, queue_bytes / block_bytes)),
      batch_size_(std::clamp<uint64_t>(most_in_flight_ / 4, 1, 32)) {}

BlockWriter::~BlockWriter() {
  drain();
}

std::byte* BlockWriter::borrow() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) {
    std::byte* slab = slabs_.emplace_back(slab_bytes_).data();
    for (uint64_t end = slab_bytes_; end > 0; end -= block_bytes_) {
      spare_.push_back(slab + end - block_bytes_);
    }
  }
  std::byte* block = spare_.back();
  spare_.pop_back();
  return block;
}

void BlockWriter::give_back(std::byte* block) {
  const std::scoped_lock lock(mutex_);
  spare_.push_back(block);
}

void BlockWriter::write(std::span<std::byte> bytes, const Device& device, uint64_t offset,
                        uint64_t& pending) {
  std::unique_lock lock(mutex_);
  monitor_.wait(has_room_, lock, [&] { return in_flight_ < most_in_flight_; });
  ++in_flight_;
  ++pending;
  batch_.push_back({Direction::write, &device, offset, bytes, this, &pending});
  if (batch_.size() >= batch_size_) submit_batch(lock);
}

void BlockWriter::submit_batch(std::unique_lock<std::mutex>& lock) {
  if (batch_.empty()) return;
  const std::vector<Request> batch = std::exchange(batch_, {});
  lock.unlock();
  queue_.submit(batch);
  lock.lock();
}

void BlockWriter::complete(const Request& request, int code) {
  monitor_.account(request, code);
  // Notifies under the lock, since a waiter may go on to destroy this object.
  const std::scoped_lock lock(mutex_);
  spare_.push_back(request.bytes.data());
  --in_flight_;
  has_room_.notify_one();
  if (--*request.counter == 0) has_settled_.notify_all();
}

void BlockWriter::wait_for(const uint64_t& pending) {
  std::unique_lock lock(mutex_);
  if (pending == 0) return;
  submit_batch(lock);
  monitor_.wait(has_settled_, lock, [&] { return pending == 0; });
}

}  // namespace wagner::fs

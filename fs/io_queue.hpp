// Reads and writes that proceed while the caller computes.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <thread>

#include "fs/device.hpp"
#include "fs/fail.hpp"

namespace wagner::fs {

struct Request;

class Completion {
 public:
  // Called on a thread of the queue, with 0 or an errno value.
  virtual void complete(const Request& request, int code) = 0;

 protected:
  ~Completion() = default;
};

struct Request {
  Direction direction = Direction::read;
  const Device* device = nullptr;
  uint64_t offset = 0;
  std::span<std::byte> bytes;
  Completion* completion = nullptr;
  uint64_t* counter = nullptr;  // for the completion's own use
};

// Every request completes, at the latest in the destructor.
class IoQueue {
 public:
  virtual ~IoQueue() = default;
  // Thread-safe, and never waits for the device: callers bound what they have in flight.
  virtual void submit(std::span<const Request> requests) = 0;
};

// io_uring. Warns and returns null where that is not to be had.
std::unique_ptr<IoQueue> try_ring_queue(const Warn& warn);
// A few threads that call pread and pwrite.
std::unique_ptr<IoQueue> make_thread_queue();

// Requests not yet started. Reads and writes take turns, so that a long read stalls no writer.
class Backlog {
 public:
  bool empty() const { return reads_.empty() && writes_.empty(); }

  void push(std::span<const Request> requests) {
    for (const Request& request : requests) {
      (request.direction == Direction::read ? reads_ : writes_).push_back(request);
    }
  }

  Request pop() {
    was_read_ = writes_.empty() || (!was_read_ && !reads_.empty());
    std::deque<Request>& line = was_read_ ? reads_ : writes_;
    const Request request = line.front();
    line.pop_front();
    return request;
  }

 private:
  std::deque<Request> reads_;
  std::deque<Request> writes_;
  bool was_read_ = false;
};

// A thread that leaves all signals to the others.
std::jthread start_io_thread(std::function<void()> body);

}  // namespace wagner::fs

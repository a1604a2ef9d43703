// What all threads of a store share: its first failure, and its counters.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "fs/io_queue.hpp"
#include "fs/store.hpp"

namespace wagner::fs {

class Monitor {
 public:
  void check() const {
    if (has_failed_.load(std::memory_order_acquire)) [[unlikely]] {
      throw Error(*failure_);
    }
  }

  void record(const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (failure_) return;
    failure_ = error;
    has_failed_.store(true, std::memory_order_release);
  }

  // Runs an operation whose failure is the end of the store.
  template <typename Operation>
  auto guard(Operation operation) {
    check();
    try {
      return operation();
    } catch (const Error& error) {
      record(error);
      throw;
    }
  }

  void account(const Request& request, int code) {
    const bool is_read = request.direction == Direction::read;
    if (code == 0) {
      (is_read ? bytes_read_ : bytes_written_) += request.bytes.size();
      return;
    }
    const Error error = system_failure(is_read ? "read" : "write", request.device->path(), code);
    record(error.kind() == Error::Kind::full ? error : Error(Error::Kind::io, error.what()));
  }

  template <typename Operation>
  void count_as_waiting(Operation operation) {
    const auto start = std::chrono::steady_clock::now();
    operation();
    wait_nanoseconds_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  }

  template <typename Predicate>
  void wait(std::condition_variable& change, std::unique_lock<std::mutex>& lock, Predicate ready) {
    if (!ready()) count_as_waiting([&] { change.wait(lock, ready); });
  }

  void report(Usage& usage) const {
    usage.bytes_written = bytes_written_;
    usage.bytes_read = bytes_read_;
    usage.wait_seconds = static_cast<double>(wait_nanoseconds_) * 1e-9;
  }

 private:
  std::atomic<bool> has_failed_ = false;
  std::mutex mutex_;
  std::optional<Error> failure_;

  // Every append reads the flag above, so these have a cache line of their own.
  alignas(64) std::atomic<uint64_t> bytes_written_ = 0;
  std::atomic<uint64_t> bytes_read_ = 0;
  std::atomic<uint64_t> wait_nanoseconds_ = 0;
};

}  // namespace wagner::fs

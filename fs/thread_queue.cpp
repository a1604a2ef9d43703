#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <vector>

#include "fs/io_queue.hpp"

namespace wagner::fs {
namespace {

class ThreadQueue final : public IoQueue {
 public:
  ~ThreadQueue() override {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    has_work_.notify_all();
  }

  // Apart from the constructor, so that a failure stops the threads already started.
  void start() {
    while (threads_.size() < thread_count) threads_.push_back(start_io_thread([this] { serve(); }));
  }

  void submit(std::span<const Request> requests) override {
    {
      const std::scoped_lock lock(mutex_);
      backlog_.push(requests);
    }
    for (size_t woken = 0; woken < std::min(requests.size(), thread_count); ++woken) {
      has_work_.notify_one();
    }
  }

 private:
  static constexpr size_t thread_count = 8;

  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      has_work_.wait(lock, [&] { return is_stopping_ || !backlog_.empty(); });
      if (backlog_.empty()) return;
      const Request request = backlog_.pop();
      lock.unlock();
      request.completion->complete(
          request, request.device->transfer(request.direction, request.bytes, request.offset));
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  Backlog backlog_;
  bool is_stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace

std::unique_ptr<IoQueue> make_thread_queue() {
  auto queue = std::make_unique<ThreadQueue>();
  queue->start();
  return queue;
}

std::jthread start_io_thread(std::function<void()> body) {
  return std::jthread([body = std::move(body)] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    pthread_setname_np(pthread_self(), "wagner-io");
    body();
  });
}

}  // namespace wagner::fs

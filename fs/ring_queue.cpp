// One thread owns the ring. The kernel ties a request to the thread that submitted it, and the
// submission itself (pinning pages, mapping blocks) is work that the callers should not wait for.
#include <liburing.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <vector>

#include "fs/io_queue.hpp"

namespace wagner::fs {
namespace {

class RingQueue final : public IoQueue {
 public:
  ~RingQueue() override {
    if (thread_.joinable()) {
      {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
      }
      eventfd_write(doorbell_, 1);
      thread_.join();
    }
    if (has_ring_) io_uring_queue_exit(&ring_);
    if (doorbell_ >= 0) close(doorbell_);
  }

  // Returns an errno value.
  int start() {
    if (const int result = io_uring_queue_init(2 * depth, &ring_, 0); result < 0) return -result;
    has_ring_ = true;
    // Plain reads and writes came with this feature, in Linux 5.6.
    if ((ring_.features & IORING_FEAT_RW_CUR_POS) == 0) return ENOSYS;
    // A sandbox may allow a ring to be made, and not to be entered.
    io_uring_prep_nop(io_uring_get_sqe(&ring_));
    if (const int result = io_uring_submit_and_wait(&ring_, 1); result < 0) return -result;
    io_uring_cq_advance(&ring_, 1);
    doorbell_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (doorbell_ < 0) return errno;
    for (Flight& flight : flights_) idle_.push_back(&flight);
    thread_ = start_io_thread([this] { serve(); });
    return 0;
  }

  void submit(std::span<const Request> requests) override {
    std::unique_lock lock(mutex_);
    backlog_.push(requests);
    if (!std::exchange(wants_doorbell_, false)) return;
    lock.unlock();
    eventfd_write(doorbell_, 1);
  }

 private:
  static constexpr size_t depth = 64;
  // With this many in flight the device is busy, and the next completion wakes the thread soon
  // enough. Callers then submit without a system call.
  static constexpr size_t busy_depth = 16;

  struct Flight {
    Request request;
    uint64_t done_bytes = 0;
  };

  void serve() {
    listen();
    while (take_backlog()) {
      const int result = io_uring_submit_and_wait(&ring_, 1);
      if (result < 0 && result != -EINTR && result != -EAGAIN && result != -EBUSY) {
        fail_from_now_on(-result);
        return;
      }
      io_uring_cqe* event = nullptr;
      while (io_uring_peek_cqe(&ring_, &event) == 0) {
        auto* flight = static_cast<Flight*>(io_uring_cqe_get_data(event));
        const int moved = event->res;
        io_uring_cqe_seen(&ring_, event);
        if (flight == nullptr) {
          listen();
        } else {
          land(*flight, moved);
        }
      }
    }
  }

  void listen() {
    eventfd_t rings = 0;
    eventfd_read(doorbell_, &rings);
    io_uring_sqe* entry = io_uring_get_sqe(&ring_);
    io_uring_prep_poll_add(entry, doorbell_, POLLIN);
    io_uring_sqe_set_data(entry, nullptr);
  }

  // Returns false when it is time to stop.
  bool take_backlog() {
    const std::scoped_lock lock(mutex_);
    for (; !idle_.empty() && !backlog_.empty(); idle_.pop_back()) {
      *idle_.back() = {backlog_.pop()};
      if (!is_broken_) launch(*idle_.back());
    }
    wants_doorbell_ = depth - idle_.size() < busy_depth;
    return !is_stopping_ || idle_.size() < depth;
  }

  // The ring has more entries than there are flights, so one is always free.
  void launch(Flight& flight) {
    const Request& request = flight.request;
    const std::span<std::byte> rest = request.bytes.subspan(flight.done_bytes);
    io_uring_sqe* entry = io_uring_get_sqe(&ring_);
    io_uring_prep_rw(request.direction == Direction::read ? IORING_OP_READ : IORING_OP_WRITE, entry,
                     request.device->descriptor(), rest.data(), rest.size(),
                     request.offset + flight.done_bytes);
    io_uring_sqe_set_data(entry, &flight);
  }

  void land(Flight& flight, int moved) {
    const Request& request = flight.request;
    int code = 0;
    if (moved > 0) {
      flight.done_bytes += moved;
      if (flight.done_bytes < request.bytes.size()) {
        launch(flight);
        return;
      }
    } else {
      // The plain call has the last word: the ring gives up where that would only have to wait.
      code = request.device->transfer(request.direction, request.bytes, request.offset);
    }
    finish(flight, code);
  }

  void finish(Flight& flight, int code) {
    flight.request.completion->complete(flight.request, code);
    flight.request.completion = nullptr;
    idle_.push_back(&flight);
  }

  // The ring itself has broken, and nobody must wait for it.
  void fail_from_now_on(int code) {
    is_broken_ = true;
    do {
      for (Flight& flight : flights_) {
        if (flight.request.completion != nullptr) finish(flight, code);
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } while (take_backlog());
  }

  std::mutex mutex_;
  Backlog backlog_;
  bool wants_doorbell_ = false;
  bool is_stopping_ = false;

  io_uring ring_ = {};
  bool has_ring_ = false;
  bool is_broken_ = false;
  int doorbell_ = -1;
  std::array<Flight, depth> flights_;
  std::vector<Flight*> idle_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<IoQueue> try_ring_queue(const Warn& warn) {
  std::string obstacle = "WAGNER_NO_IO_URING is set";
  if (!switched_on("WAGNER_NO_IO_URING")) {
    auto queue = std::make_unique<RingQueue>();
    const int code = queue->start();
    if (code == 0) return queue;
    obstacle = cause(code);
  }
  warn(fmt::format("io_uring is not available: {}; using pread and pwrite", obstacle));
  return nullptr;
}

}  // namespace wagner::fs

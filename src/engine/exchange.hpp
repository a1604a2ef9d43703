// Carries entries to the ranks that own their parts, during one group of a step.
//
// A message is a run of packets, each a header and rows, or one signal. A rank that is out of tasks
// may ask another for some. When it has sent all, it tells every other, and whether it gave up.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "comm/mailbox.hpp"
#include "engine/task_queue.hpp"

namespace wagner {

struct PacketHeader {
  uint32_t ordinal;
  uint32_t bytes;
};

class Exchange {
 public:
  using Deliver = std::function<void(uint64_t ordinal, std::span<const std::byte> rows)>;

  // One thread's open messages. It receives whenever it has to wait, so no rank blocks another.
  class Port {
   public:
    // `deliver` must not throw.
    Port(Exchange& exchange, Deliver deliver);

    void send(int rank, uint64_t ordinal, std::span<const std::byte> rows);
    void poll();
    // Returns once another rank has answered. What it could spare is then in the queue.
    void ask_for_tasks();
    // Returns when all ranks have finished and all their entries are delivered.
    void finish();

    uint64_t bytes_sent() const { return bytes_sent_; }
    double wait_seconds() const { return wait_seconds_; }

   private:
    struct Open {
      std::span<std::byte> buffer;
      size_t used = 0;
    };
    struct Signal;
    bool receive();
    void hear(int rank, const Signal& signal);
    void signal(int rank, const Signal& signal, std::span<std::byte> buffer);
    void answer_askers();
    void post(int rank);
    void wait_until(const std::function<bool()>& condition);
    std::span<std::byte> take_buffer();

    Exchange& exchange_;
    Deliver deliver_;
    std::vector<Open> open_;
    uint64_t bytes_sent_ = 0;
    double wait_seconds_ = 0;
  };

  // `gave_up` is set when another rank gives up, and is read when this one ends.
  Exchange(const World& world, Mailbox& mailbox, int ports, TaskQueue& tasks,
           std::atomic<bool>& gave_up)
      : world_(world),
        mailbox_(mailbox),
        sending_ports_(ports),
        sending_ranks_(world.ranks()),
        tasks_(tasks),
        gave_up_(gave_up) {}

 private:
  const World& world_;
  Mailbox& mailbox_;
  std::atomic<int> sending_ports_;
  std::atomic<int> sending_ranks_;
  TaskQueue& tasks_;
  std::atomic<bool>& gave_up_;
  std::atomic<unsigned> questions_ = 0, answers_ = 0;
  std::mutex askers_mutex_;
  std::vector<int> askers_;  // that wait for this rank's answer
};

}  // namespace wagner

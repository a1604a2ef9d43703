// Messages between ranks, in a fixed pool of buffers. Any thread may call; no call blocks.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "comm/world.hpp"

namespace wagner {

class Mailbox {
 public:
  struct Message {
    int source = 0;
    std::span<std::byte> bytes;
  };

  // Collective, in a world with MPI. `send_buffers` covers both those being filled and those in
  // flight.
  Mailbox(const World& world, size_t message_bytes, int send_buffers, int receive_buffers);
  // Every message that was sent should have been received. If not, this gives up after a second.
  ~Mailbox();

  // An empty span while all buffers are in use; a slow receiver slows its senders this way.
  std::span<std::byte> take_buffer();
  // Sends the start of a taken buffer, which then returns to the pool.
  void send(int rank, std::span<std::byte> bytes);
  bool all_sent();

  // Drives MPI. Messages of one sender come in the order sent.
  std::optional<Message> receive();
  void release(const Message& message);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wagner

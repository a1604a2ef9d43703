#include "comm/throughput.hpp"

#include <sched.h>

#include <algorithm>

#include "base/stopwatch.hpp"
#include "comm/mailbox.hpp"

namespace wagner {

double measure_message_speed(const World& world, size_t message_bytes, double seconds) {
  constexpr int buffers = 8;
  Mailbox mailbox(world, message_bytes, buffers, buffers);
  const int peer = (world.rank() + world.ranks() / 2) % world.ranks();
  world.barrier();
  const Stopwatch time;
  uint64_t received = 0;
  // A message of one byte ends the stream.
  for (bool is_sending = true, is_receiving = true;
       is_sending || is_receiving || !mailbox.all_sent();) {
    const std::span<std::byte> buffer = is_sending ? mailbox.take_buffer() : std::span<std::byte>();
    if (!buffer.empty()) {
      is_sending = time.seconds() < seconds;
      std::ranges::fill(buffer, std::byte{1});
      mailbox.send(peer, buffer.first(is_sending ? message_bytes : 1));
    }
    if (const auto message = mailbox.receive()) {
      received += message->bytes.size();
      is_receiving = message->bytes.size() > 1;
      mailbox.release(*message);
    } else if (buffer.empty()) {
      sched_yield();
    }
  }
  return static_cast<double>(
      world.min(static_cast<uint64_t>(static_cast<double>(received) / time.seconds())));
}

}  // namespace wagner

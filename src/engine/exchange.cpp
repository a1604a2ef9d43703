#include "engine/exchange.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstring>

#include "base/stopwatch.hpp"
#include "engine/column_kernels.hpp"

namespace wagner {

Exchange::Port::Port(Exchange& exchange, Deliver deliver)
    : exchange_(exchange), deliver_(std::move(deliver)), open_(exchange.world_.ranks()) {}

bool Exchange::Port::receive() {
  const auto message = exchange_.mailbox_.receive();
  if (!message) return false;
  const bool is_end = message->bytes.size() == 1;
  if (is_end && message->bytes[0] != std::byte{0}) exchange_.gave_up_ = true;
  for (std::span<const std::byte> rest = message->bytes; rest.size() > 1;) {
    PacketHeader header{};
    std::memcpy(&header, rest.data(), sizeof header);
    deliver_(header.ordinal, rest.subspan(sizeof header, header.bytes));
    rest = rest.subspan(sizeof header + header.bytes);
  }
  finish_copies();
  exchange_.mailbox_.release(*message);
  if (is_end) --exchange_.sending_ranks_;
  return true;
}

void Exchange::Port::poll() {
  while (receive()) {
  }
}

void Exchange::Port::wait_until(const std::function<bool()>& condition) {
  for (Stopwatch idle; !condition();) {
    if (receive()) {
      idle.restart();
      continue;
    }
    const double before = idle.seconds();
    // Ranks may outnumber the cores.
    if (before > 2e-3) usleep(50);
    sched_yield();
    wait_seconds_ += idle.seconds() - before;
  }
}

std::span<std::byte> Exchange::Port::take_buffer() {
  std::span<std::byte> buffer;
  wait_until([&] { return !(buffer = exchange_.mailbox_.take_buffer()).empty(); });
  return buffer;
}

void Exchange::Port::post(int rank) {
  Open& open = open_[rank];
  if (open.used == 0) return;
  finish_copies();
  exchange_.mailbox_.send(rank, open.buffer.first(open.used));
  bytes_sent_ += open.used;
  open = {};
}

void Exchange::Port::send(int rank, uint64_t ordinal, std::span<const std::byte> rows) {
  Open& open = open_[rank];
  const PacketHeader header{static_cast<uint32_t>(ordinal), static_cast<uint32_t>(rows.size())};
  if (open.used + sizeof header + rows.size() > open.buffer.size()) {
    post(rank);
    open.buffer = take_buffer();
  }
  std::memcpy(&open.buffer[open.used], &header, sizeof header);
  copy_past_cache(rows, &open.buffer[open.used + sizeof header]);
  open.used += sizeof header + rows.size();
}

void Exchange::Port::finish() {
  const World& world = exchange_.world_;
  for (int rank = 0; rank < world.ranks(); ++rank) post(rank);
  if (--exchange_.sending_ports_ == 0) {
    for (int rank = 0; rank < world.ranks(); ++rank) {
      if (rank == world.rank()) continue;
      const std::span<std::byte> end = take_buffer().first(1);
      end[0] = exchange_.gave_up_ ? std::byte{1} : std::byte{0};
      exchange_.mailbox_.send(rank, end);
    }
    --exchange_.sending_ranks_;
  }
  wait_until([&] { return exchange_.sending_ranks_ == 0 && exchange_.mailbox_.all_sent(); });
}

}  // namespace wagner

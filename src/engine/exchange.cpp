#include "engine/exchange.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstring>

#include "base/stopwatch.hpp"
#include "engine/column_kernels.hpp"

namespace wagner {

// It starts like a packet without rows.
struct Exchange::Port::Signal {
  enum class Kind : uint32_t { ended, gave_up, asks, answers };
  Kind kind = Kind::ended;
  uint32_t no_bytes = 0;
  TaskRange tasks;
};

Exchange::Port::Port(Exchange& exchange, Deliver deliver)
    : exchange_(exchange), deliver_(std::move(deliver)), open_(exchange.world_.ranks()) {}

bool Exchange::Port::receive() {
  answer_askers();
  const auto message = exchange_.mailbox_.receive();
  if (!message) return false;
  std::optional<Signal> heard;
  for (std::span<const std::byte> rest = message->bytes; !rest.empty();) {
    PacketHeader header{};
    std::memcpy(&header, rest.data(), sizeof header);
    if (header.bytes == 0) {
      std::memcpy(&heard.emplace(), rest.data(), sizeof(Signal));
      break;
    }
    deliver_(header.ordinal, rest.subspan(sizeof header, header.bytes));
    rest = rest.subspan(sizeof header + header.bytes);
  }
  finish_copies();
  exchange_.mailbox_.release(*message);
  if (heard) hear(message->source, *heard);
  return true;
}

void Exchange::Port::hear(int rank, const Signal& signal) {
  if (signal.kind == Signal::Kind::asks) {
    const std::lock_guard lock(exchange_.askers_mutex_);
    exchange_.askers_.push_back(rank);
  } else if (signal.kind == Signal::Kind::answers) {
    exchange_.tasks_.add(signal.tasks);
    ++exchange_.answers_;
  } else {
    if (signal.kind == Signal::Kind::gave_up) exchange_.gave_up_ = true;
    --exchange_.sending_ranks_;
  }
}

void Exchange::Port::signal(int rank, const Signal& signal, std::span<std::byte> buffer) {
  std::memcpy(buffer.data(), &signal, sizeof signal);
  exchange_.mailbox_.send(rank, buffer.first(sizeof signal));
}

// An asker has not ended, so this rank is still listening, even if it has ended itself.
void Exchange::Port::answer_askers() {
  const std::lock_guard lock(exchange_.askers_mutex_);
  for (std::vector<int>& askers = exchange_.askers_; !askers.empty(); askers.pop_back()) {
    const std::span<std::byte> buffer = exchange_.mailbox_.take_buffer();
    if (buffer.empty()) return;
    signal(askers.back(), {.kind = Signal::Kind::answers, .tasks = exchange_.tasks_.give_up_half()},
           buffer);
  }
}

void Exchange::Port::ask_for_tasks() {
  const World& world = exchange_.world_;
  const std::span<std::byte> buffer = take_buffer();
  const int distance = 1 + static_cast<int>(exchange_.questions_++ % (world.ranks() - 1));
  signal((world.rank() + distance) % world.ranks(), {Signal::Kind::asks}, buffer);
  wait_until([&] { return exchange_.answers_ == exchange_.questions_; });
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
  std::memcpy(&open.buffer[open.used + sizeof header], rows.data(), rows.size());
  open.used += sizeof header + rows.size();
}

void Exchange::Port::finish() {
  const World& world = exchange_.world_;
  for (int rank = 0; rank < world.ranks(); ++rank) post(rank);
  if (--exchange_.sending_ports_ == 0) {
    for (int rank = 0; rank < world.ranks(); ++rank) {
      if (rank == world.rank()) continue;
      signal(rank, {exchange_.gave_up_ ? Signal::Kind::gave_up : Signal::Kind::ended},
             take_buffer());
    }
    --exchange_.sending_ranks_;
  }
  wait_until([&] { return exchange_.sending_ranks_ == 0 && exchange_.mailbox_.all_sent(); });
}

}  // namespace wagner

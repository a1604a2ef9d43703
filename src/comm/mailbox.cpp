#include "comm/mailbox.hpp"

#include <deque>
#include <mutex>
#include <tuple>
#include <vector>

#include "comm/wait.hpp"

namespace wagner {

struct Mailbox::State {
  struct Posted {
    std::byte* buffer;
    MPI_Request request;
  };

  void post_receive(std::byte* buffer) {
    auto& posted = receiving.emplace_back(Posted{buffer, MPI_REQUEST_NULL});
    MPI_Irecv(buffer, static_cast<int>(message_bytes), MPI_BYTE, MPI_ANY_SOURCE, tag,
              MPI_COMM_WORLD, &posted.request);
  }

  void reclaim_sent() {
    if (send_requests.empty()) return;
    int count = 0;
    finished.resize(send_requests.size());
    MPI_Testsome(static_cast<int>(send_requests.size()), send_requests.data(), &count,
                 finished.data(), MPI_STATUSES_IGNORE);
    for (size_t slot = send_requests.size(); count > 0 && slot-- > 0;) {
      if (send_requests[slot] != MPI_REQUEST_NULL) continue;
      idle.push_back(sending[slot]);
      sending.erase(sending.begin() + static_cast<ptrdiff_t>(slot));
      send_requests.erase(send_requests.begin() + static_cast<ptrdiff_t>(slot));
    }
  }

  size_t message_bytes = 0;
  int tag = 0;
  std::unique_ptr<std::byte[]> memory;
  std::mutex mutex;
  std::vector<std::byte*> idle;
  std::vector<std::byte*> sending;
  std::vector<MPI_Request> send_requests;
  std::vector<int> finished;
  // MPI matches receives in the order posted, so only the oldest is tested.
  std::deque<Posted> receiving;
};

Mailbox::Mailbox(const World& world, size_t message_bytes, int send_buffers, int receive_buffers)
    : state_(std::make_unique<State>()) {
  static int mailboxes = 0;
  state_->tag = ++mailboxes % 30'000;
  state_->message_bytes = message_bytes;
  world.together([&] {
    state_->memory = std::make_unique_for_overwrite<std::byte[]>(message_bytes *
                                                                 (send_buffers + receive_buffers));
  });
  for (int slot = 0; slot < send_buffers + receive_buffers; ++slot) {
    std::byte* buffer = state_->memory.get() + slot * message_bytes;
    if (slot < send_buffers) {
      state_->idle.push_back(buffer);
    } else {
      state_->post_receive(buffer);
    }
  }
}

// After an error, messages may be under way to or from a rank that no longer listens.
Mailbox::~Mailbox() {
  std::vector<MPI_Request> requests = state_->send_requests;
  for (auto& posted : state_->receiving) {
    MPI_Cancel(&posted.request);
    requests.push_back(posted.request);
  }
  const Stopwatch waited;
  for (MPI_Request& request : requests) {
    if (wait_politely(request, 1 - waited.seconds())) continue;
    std::ignore = state_->memory.release();  // MPI may still read or write it
  }
}

std::span<std::byte> Mailbox::take_buffer() {
  const std::lock_guard lock(state_->mutex);
  if (state_->idle.empty()) state_->reclaim_sent();
  if (state_->idle.empty()) return {};
  std::byte* buffer = state_->idle.back();
  state_->idle.pop_back();
  return {buffer, state_->message_bytes};
}

void Mailbox::send(int rank, std::span<std::byte> bytes) {
  const std::lock_guard lock(state_->mutex);
  state_->reclaim_sent();
  state_->sending.push_back(bytes.data());
  // A synchronous send cannot pile up unexpected messages in the receiver's library.
  MPI_Issend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, state_->tag,
             MPI_COMM_WORLD, &state_->send_requests.emplace_back());
}

bool Mailbox::all_sent() {
  const std::lock_guard lock(state_->mutex);
  state_->reclaim_sent();
  return state_->sending.empty();
}

std::optional<Mailbox::Message> Mailbox::receive() {
  const std::unique_lock lock(state_->mutex, std::try_to_lock);
  if (!lock || state_->receiving.empty()) return std::nullopt;
  int done = 0;
  MPI_Status status;
  MPI_Test(&state_->receiving.front().request, &done, &status);
  if (done == 0) return std::nullopt;
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  const Message message{status.MPI_SOURCE, {state_->receiving.front().buffer, size_t(count)}};
  state_->receiving.pop_front();
  return message;
}

void Mailbox::release(const Message& message) {
  const std::lock_guard lock(state_->mutex);
  state_->post_receive(message.bytes.data());
}

}  // namespace wagner

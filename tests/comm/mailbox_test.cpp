#include "comm/mailbox.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <thread>

#include "all_ranks.hpp"
#include "base/random.hpp"

namespace wagner {
namespace {

constexpr size_t longest_message_bytes = 100'000;

// Its length and content follow from its number, which comes first.
std::vector<uint64_t> numbered_message(uint64_t number) {
  Random random(number);
  std::vector<uint64_t> words(1 + (random.below(longest_message_bytes / 8) >> random.below(12)));
  for (uint64_t& word : words) word = random.next();
  words[0] = number;
  return words;
}

bool try_send(Mailbox& mailbox, int rank, uint64_t number) {
  const std::span<std::byte> buffer = mailbox.take_buffer();
  if (buffer.empty()) return false;
  const auto words = numbered_message(number);
  std::memcpy(buffer.data(), words.data(), 8 * words.size());
  mailbox.send(rank, buffer.first(8 * words.size()));
  return true;
}

struct Delivery {
  int source;
  uint64_t number;
};

std::optional<Delivery> try_receive(Mailbox& mailbox) {
  const auto message = mailbox.receive();
  if (!message) {
    std::this_thread::yield();
    return std::nullopt;
  }
  std::vector<uint64_t> words(message->bytes.size() / 8);
  std::memcpy(words.data(), message->bytes.data(), message->bytes.size());
  mailbox.release(*message);
  EXPECT_TRUE(words == numbered_message(words.at(0)));
  return Delivery{message->source, words[0]};
}

TEST(Mailbox, DeliversInOrderThroughASingleBuffer) {
  const World& world = all_ranks();
  const uint64_t ranks = world.ranks();
  const uint64_t total = 20 * ranks;
  Mailbox mailbox(world, longest_message_bytes, 1, 1);
  std::vector<uint64_t> next(ranks);
  for (uint64_t sent = 0, received = 0; sent < total || received < total || !mailbox.all_sent();) {
    if (sent < total && try_send(mailbox, static_cast<int>(sent % ranks), sent / ranks)) ++sent;
    if (const auto delivery = try_receive(mailbox)) {
      EXPECT_EQ(delivery->number, next.at(delivery->source)++);
      ++received;
    }
  }
  EXPECT_EQ(next, std::vector<uint64_t>(ranks, 20));
}

TEST(Mailbox, ThreadsLoseAndRepeatNothing) {
  constexpr uint64_t threads = 3;
  constexpr uint64_t numbers = 60;
  const World& world = all_ranks();
  const uint64_t ranks = world.ranks();
  Mailbox mailbox(world, longest_message_bytes, 4, 3);
  std::vector<std::atomic<int>> arrivals(ranks * numbers);
  std::atomic<uint64_t> received = 0;
  const auto work = [&](uint64_t turn) {
    while (turn < ranks * numbers || received < arrivals.size() || !mailbox.all_sent()) {
      if (turn < ranks * numbers &&
          try_send(mailbox, static_cast<int>(turn % ranks), turn / ranks)) {
        turn += threads;
      }
      if (const auto delivery = try_receive(mailbox)) {
        ++arrivals.at(delivery->source * numbers + delivery->number);
        ++received;
      }
    }
  };
  {
    std::array<std::jthread, threads> workers;
    for (uint64_t first = 0; first < threads; ++first) workers[first] = std::jthread(work, first);
  }
  for (const auto& count : arrivals) EXPECT_EQ(count, 1);
}

TEST(Mailbox, AReceiverThatDoesNotListenStopsItsSender) {
  const World& world = all_ranks();
  Mailbox mailbox(world, longest_message_bytes, 3, 2);
  uint64_t sent = 0;
  for (int attempt = 0; attempt < 50; ++attempt) {
    if (try_send(mailbox, (world.rank() + 1) % world.ranks(), sent)) ++sent;
    if (attempt % 10 == 0) world.barrier();
  }
  EXPECT_GE(sent, 3);
  EXPECT_LE(sent, 3 + 2);
  EXPECT_FALSE(mailbox.all_sent());
  uint64_t due = std::stoull(
      world.all_gather(std::to_string(sent))[(world.rank() + world.ranks() - 1) % world.ranks()]);
  while (due > 0 || !mailbox.all_sent()) {
    if (try_receive(mailbox)) --due;
  }
}

}  // namespace
}  // namespace wagner

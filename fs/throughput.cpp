#include "fs/throughput.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <random>

#include "fs/commit.hpp"
#include "fs/fail.hpp"

namespace wagner::fs {
namespace {

constexpr uint64_t usual_trial_bytes = uint64_t{1} << 30;
constexpr uint64_t trial_file_bytes = uint64_t{16} << 20;
constexpr uint64_t trial_queue_bytes = uint64_t{32} << 20;
constexpr uint64_t trial_append_bytes = uint64_t{64} << 10;

template <typename Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void write_trial(Store& store, const ThroughputOptions& options, uint64_t bytes) {
  // Random, and different in every page, for devices that compress or deduplicate.
  std::vector<uint64_t> words(std::min(trial_append_bytes, options.block_bytes) / 8);
  std::ranges::generate(words, std::mt19937_64());
  const auto piece = std::as_bytes(std::span(words));
  for (uint64_t turn = 0; turn * piece.size() < bytes; ++turn) {
    for (uint64_t page = 0; page < words.size(); page += page_bytes / 8) ++words[page];
    const uint64_t batch = turn * piece.size() / (options.open_files * trial_file_bytes);
    store.append(batch * options.open_files + turn % options.open_files, piece);
  }
  store.commit("");
}

void read_trial(Store& store, std::span<const Pages, 3> buffers) {
  std::array<Store::Read, 3> reads;
  uint64_t turn = 0;
  for (const FileId file : store.files()) {
    const uint64_t lane = turn++ % reads.size();
    reads[lane].wait();
    reads[lane] = store.read(file, buffers[lane].span());
  }
  for (uint64_t lane = turn; lane < turn + reads.size(); ++lane) reads[lane % reads.size()].wait();
}

}  // namespace

Throughput measure_throughput(const ThroughputOptions& options) {
  const uint64_t block_bytes = options.block_bytes;
  if (!is_extent_size(block_bytes) || block_bytes > trial_file_bytes) {
    decline("a block is a power of two from 4 KiB to 16 MiB, not {} bytes", block_bytes);
  }
  if (options.open_files * block_bytes > usual_trial_bytes) {
    decline("a block for each of {} files takes over 1 GiB of memory; use fewer or smaller ones",
            options.open_files);
  }
  std::filesystem::path path = options.path;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) path /= fmt::format("bench-{}.store", getpid());
  const bool is_scratch = is_missing(path);
  const uint64_t room_bytes = is_scratch ? UINT64_MAX : formatted_capacity_bytes(path, 1);
  // Large trials get larger extents, which keeps the table small. Files end with whole ones.
  const uint64_t extent_bytes =
      std::clamp(std::bit_floor(options.bytes.value_or(0) >> 20), block_bytes, trial_file_bytes);
  const uint64_t unit_bytes = options.open_files * extent_bytes;
  const uint64_t bytes =
      round_down(options.bytes.value_or(std::min(usual_trial_bytes, room_bytes)), unit_bytes);
  if (bytes > room_bytes) {
    decline("{} holds only {}; ask for less", path.string(), in_mib(room_bytes));
  }
  if (bytes == 0) {
    decline("the size must be at least one block for each file, {} bytes", unit_bytes);
  }

  // With no owner and no name, an interrupted trial leaves nothing to clear away.
  Store store({.paths = {path},
               .capacity_bytes = bytes,
               .extent_bytes = extent_bytes,
               .block_bytes = block_bytes,
               .queue_bytes = trial_queue_bytes,
               .warn = options.warn});
  if (is_scratch) unlink(path.c_str());
  store.roll_back(0);
  Throughput result = {.bytes = bytes};
  result.write_seconds = seconds_of([&] { write_trial(store, options, bytes); });
  std::array<Pages, 3> buffers;
  for (Pages& buffer : buffers) {
    buffer = Pages(store.read_buffer_bytes(0));
    std::ranges::fill(buffer.span(), std::byte{1});
  }
  result.read_seconds = seconds_of([&] { read_trial(store, buffers); });
  store.discard();
  return result;
}

}  // namespace wagner::fs

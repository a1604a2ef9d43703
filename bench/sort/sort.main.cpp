// Sorts 2^27 uniform entries with the engine's presort and bucket split, beside vqsort and ips4o.
//
// A join stops at buckets that fit the cache and needs no order within them. To compare like with
// like, this adds a last counting pass, and checks that the result equals vqsort's.
#include <fmt/core.h>
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <ips4o.hpp>
#include <numeric>

#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "base/units.hpp"
#include "engine/gather.hpp"
#include "engine/part_sorter.hpp"
#include "engine/presort.hpp"

namespace wagner {
namespace {

constexpr size_t entry_count = size_t{1} << 27;
constexpr int part_bits = 9;
constexpr int bucket_bits = 7;
constexpr int last_bits = 13;
constexpr int repeats = 3;

uint64_t top_word(uint64_t entry) {
  return entry;
}
uint64_t top_word(const hwy::uint128_t& entry) {
  return entry.hi;
}
bool is_less(uint64_t first, uint64_t second) {
  return first < second;
}
bool is_less(const hwy::uint128_t& first, const hwy::uint128_t& second) {
  return (__uint128_t{first.hi} << 64 | first.lo) < (__uint128_t{second.hi} << 64 | second.lo);
}

// Each counter becomes the sum of those up to it, eight at a time.
void sum_up(std::span<uint16_t> counters) {
  using Eight = uint16_t __attribute__((vector_size(16)));
  const Eight zero{};
  Eight before{};
  for (size_t at = 0; at < counters.size(); at += 8) {
    Eight sums;
    std::memcpy(&sums, &counters[at], sizeof sums);
    sums += __builtin_shufflevector(zero, sums, 7, 8, 9, 10, 11, 12, 13, 14);
    sums += __builtin_shufflevector(zero, sums, 6, 7, 8, 9, 10, 11, 12, 13);
    sums += __builtin_shufflevector(zero, sums, 4, 5, 6, 7, 8, 9, 10, 11);
    const Eight totals = sums + before;
    std::memcpy(&counters[at], &totals, sizeof totals);
    before += __builtin_shufflevector(sums, sums, 7, 7, 7, 7, 7, 7, 7, 7);
  }
}

// After a pass with four counters for each entry, few entries are left out of order.
template <typename Entry>
void finish_bucket(std::span<const Entry> bucket, Entry* out) {
  const auto digit = [](const Entry& entry) {
    return top_word(entry) << (part_bits + bucket_bits) >> (64 - last_bits);
  };
  std::array<uint16_t, 1 << last_bits> next{};
  for (size_t at = 0; at < bucket.size(); ++at) {
    ++next[digit(bucket[at])];
    __builtin_prefetch(out + at, 1);
  }
  sum_up(next);
  for (const Entry& entry : bucket) out[--next[digit(entry)]] = entry;
  std::array<uint16_t, 1 << last_bits> misplaced;
  size_t count = 0;
  for (size_t at = 1; at < bucket.size(); ++at) {
    misplaced[count] = static_cast<uint16_t>(at);
    count += digit(out[at]) == digit(out[at - 1]) ? 1 : 0;
  }
  for (const size_t at : std::span(misplaced).first(count)) {
    const bool swaps = is_less(out[at], out[at - 1]);
    const Entry lower = out[at - 1 + (swaps ? 1 : 0)];
    out[at] = out[at - (swaps ? 1 : 0)];
    size_t place = at - 1;
    for (; place > 0 && is_less(lower, out[place - 1]); --place) out[place] = out[place - 1];
    out[place] = lower;
  }
}

template <typename Entry>
void presort_entries(std::span<const Entry> entries, StoredList& list) {
  constexpr size_t words = sizeof(Entry) / 8;
  Presort presort(list);
  Batch batch(words + 1);
  const Columns columns = batch.columns();
#pragma omp for
  for (size_t first = 0; first < entries.size(); first += batch_entries) {
    const Rows rows{reinterpret_cast<const std::byte*>(&entries[first]), sizeof(Entry)};
    for (size_t at = 0; at < batch_entries; ++at) {
      for (size_t word = 0; word < words; ++word) columns[word][at] = rows.word(at, word);
      columns[words][at] = rows.word(at, words - 1) >> (64 - part_bits);
    }
    presort.add(columns, columns[words], batch_entries);
  }
  presort.flush_local();
}

template <typename Entry>
void engine_sort(std::span<Entry> entries, int threads, MemoryBudget& budget, ChunkPool& pool) {
  StoredList list({part_bits}, sizeof(Entry), pool, nullptr, 0);
#pragma omp parallel num_threads(threads)
  presort_entries<Entry>(entries, list);
  std::vector<size_t> starts{0};
  for (uint64_t part = 0; part < list.map().parts(); ++part)
    starts.push_back(starts.back() + list.entries(list.map().ordinal_of(part)));
  const PartSorter::KeySource keys = [](Rows rows, size_t count, uint64_t* out) {
    const auto* from = reinterpret_cast<const Entry*>(rows.base);
    for (size_t row = 0; row < count; ++row)
      out[row] = top_word(from[row]) >> (64 - part_bits - bucket_bits);
  };
#pragma omp parallel num_threads(threads)
  {
    PartSorter sorter(budget);
    SortedPart sorted;
#pragma omp for schedule(dynamic)
    for (uint64_t part = 0; part < list.map().parts(); ++part) {
      sorter.split(list.part(list.map().ordinal_of(part)).pieces, sizeof(Entry), bucket_bits, keys,
                   sorted);
      const auto* rows = reinterpret_cast<const Entry*>(sorted.rows.base);
      for (size_t bucket = 0; bucket + 1 < sorted.starts.size(); ++bucket) {
        finish_bucket<Entry>({rows + sorted.starts[bucket], rows + sorted.starts[bucket + 1]},
                             &entries[starts[part] + sorted.starts[bucket]]);
      }
    }
  }
}

template <typename Entry>
bool compare_sorts() {
  MemoryBudget budget(8 * GiB);
  ChunkPool pool(budget, 8 * KiB);
  Buffer buffer(budget);
  const std::span entries(buffer.room_for<Entry>(entry_count), entry_count);
  const std::span words(reinterpret_cast<uint64_t*>(entries.data()), entries.size_bytes() / 8);
  std::vector<uint64_t> digests;
  const auto median_seconds = [&](int times, const auto& sort) {
    std::vector<double> seconds;
    while (std::ssize(seconds) < times) {
      std::ranges::generate(words, [random = Random(1)]() mutable { return random.next(); });
      const Stopwatch time;
      sort();
      seconds.push_back(time.seconds());
    }
    digests.push_back(std::accumulate(words.begin(), words.end(), uint64_t{0},
                                      [](uint64_t sum, uint64_t word) { return mix(sum) + word; }));
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  };
  const auto less = [](const Entry& first, const Entry& second) { return is_less(first, second); };
  const double vqsort = median_seconds(
      repeats, [&] { hwy::Sorter()(entries.data(), entries.size(), hwy::SortAscending()); });
  for (const int threads : {1, 2}) {
    const double ours =
        median_seconds(repeats, [&] { engine_sort(entries, threads, budget, pool); });
    const double ips4o = median_seconds(
        repeats, [&] { ips4o::parallel::sort(entries.begin(), entries.end(), less, threads); });
    fmt::print(
        "| Sorting 2^27 entries of {} bytes, {} | {:.3g} s | {}ips4o | {}{:.3g} s | {:.3g} times "
        "the better one |\n",
        sizeof(Entry), threads == 1 ? "one thread" : "two threads", ours,
        threads == 1 ? "vqsort; " : "", threads == 1 ? fmt::format("{:.3g} s; ", vqsort) : "",
        ips4o, std::min(ips4o, vqsort) / ours);
  }
  return std::ranges::count(digests, digests[0]) == std::ssize(digests);
}

}  // namespace
}  // namespace wagner

int main() {  // NOLINT(bugprone-exception-escape)
  if (wagner::compare_sorts<uint64_t>() && wagner::compare_sorts<hwy::uint128_t>()) return 0;
  fmt::print(stderr, "the sorts disagree\n");
  return 1;
}

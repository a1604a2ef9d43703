#include "rho/point_search.hpp"

#include <algorithm>
#include <cstring>
#include <exception>

#include "base/stopwatch.hpp"

namespace wagner {
namespace {

// Ranks of unequal speed end a round together, since it is bounded by time.
constexpr double round_seconds = 0.2;
constexpr size_t round_points_per_thread = 4096;
constexpr uint64_t steps_between_clock_readings = 1 << 14;

// On a busy machine, waking threads takes far longer than a round of fewer steps.
constexpr uint64_t least_shared_round_steps = 1 << 13;

// Exceptions cannot leave a parallel region.
template <typename Work>
void on_each_thread(size_t threads, const SearchShape& shape, const Work& work) {
  const bool is_shared =
      threads * shape.lanes * shape.round_steps_per_lane >= least_shared_round_steps;
  std::vector<std::exception_ptr> errors(threads);
#pragma omp parallel for num_threads(threads) schedule(static, 1) if (is_shared)
  for (size_t thread = 0; thread < threads; ++thread) {
    try {
      work(thread);
    } catch (...) {
      errors[thread] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace

std::string encode_batch(const PointBatch& batch) {
  std::string bytes(reinterpret_cast<const char*>(&batch.steps), sizeof batch.steps);
  const auto points = std::as_bytes(std::span(batch.points));
  return bytes.append(reinterpret_cast<const char*>(points.data()), points.size());
}

void append_batch(PointBatch& batch, const std::string& bytes) {
  uint64_t steps = 0;
  std::memcpy(&steps, bytes.data(), sizeof steps);
  batch.steps += steps;
  for (size_t place = sizeof steps; place < bytes.size(); place += sizeof(StoredPoint)) {
    std::memcpy(&batch.points.emplace_back(), &bytes[place], sizeof(StoredPoint));
  }
}

PointSearch::PointSearch(const World& world, const Walk& walk, const SearchShape& shape)
    : world_(world), walk_(walk), shape_(shape), table_(1) {
  world.together([&] { table_ = PointTable(shape.table_slots); });
}

void PointSearch::start_walkers(int threads, uint64_t seed) {
  walkers_.resize(threads);
  world_.together([&] {
    on_each_thread(threads, shape_, [&](size_t thread) {
      const Random seeds(seed, static_cast<uint64_t>(world_.rank()) << 32 | thread);
      walkers_[thread] = walk_.walker(shape_.rules, shape_.lanes, seeds);
    });
  });
}

PointBatch PointSearch::walk_on_thread(Walker& walker) const {
  const Stopwatch watch;
  const uint64_t slice = std::max<uint64_t>(steps_between_clock_readings / shape_.lanes, 32);
  PointBatch batch;
  std::vector<DistinguishedPoint> ends;
  for (uint64_t done = 0; done < shape_.round_steps_per_lane; done += slice) {
    batch.steps += walker.advance(std::min(slice, shape_.round_steps_per_lane - done), ends);
    if (watch.seconds() > round_seconds || ends.size() >= round_points_per_thread) break;
  }
  for (const DistinguishedPoint& end : ends) batch.points.push_back({end.seed, end.hash});
  return batch;
}

PointBatch PointSearch::walk_round() {
  std::vector<std::string> yields(walkers_.size());
  Stopwatch waited;
  world_.together([&] {
    on_each_thread(walkers_.size(), shape_, [&](size_t thread) {
      yields[thread] = encode_batch(walk_on_thread(*walkers_[thread]));
    });
    waited.restart();
  });
  PointBatch mine;
  for (const std::string& yield : yields) append_batch(mine, yield);
  // Points are rare, so every rank can afford to see all of them.
  PointBatch all;
  for (const std::string& yield : world_.all_gather(encode_batch(mine))) append_batch(all, yield);
  tally_.entries_in += mine.steps;
  tally_.entries_out += mine.points.size();
  tally_.bytes_sent += mine.points.size() * sizeof(StoredPoint) * (world_.ranks() - 1);
  tally_.network_wait_seconds += waited.seconds();
  return all;
}

Resolution PointSearch::look_up(std::span<const StoredPoint> points) {
  constexpr size_t prefetch_distance = 8;
  Resolution result;
  world_.together([&] {
    for (size_t i = 0; i < points.size() && !result.answer; ++i) {
      if (i + prefetch_distance < points.size())
        table_.prefetch(points[i + prefetch_distance].hash);
      // The table's place comes from the top bits of the hash.
      if (static_cast<int>(points[i].hash % (1 << 24) % world_.ranks()) != world_.rank()) continue;
      const std::optional<uint64_t> earlier = table_.insert(points[i]);
      if (!earlier || *earlier == points[i].seed) continue;
      Resolution resolution = walk_.resolve(shape_.rules, *earlier, points[i].seed);
      result = {result.steps + resolution.steps, std::move(resolution.answer)};
    }
  });
  world_.sum({&result.steps, 1});
  for (const std::string& report : world_.all_gather(result.answer ? "+" + *result.answer : "")) {
    if (!report.empty()) return {result.steps, report.substr(1)};
  }
  return result;
}

}  // namespace wagner

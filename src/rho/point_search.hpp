// The parallel collision search of van Oorschot and Wiener, in memory. It goes in rounds: all
// threads walk, the ranks share the ends that they reached, and each rank looks up its part of
// them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "comm/world.hpp"
#include "rho/point_table.hpp"
#include "rho/search_shape.hpp"
#include "rho/walk.hpp"
#include "run/step_record.hpp"

namespace wagner {

// What some work yielded.
struct PointBatch {
  uint64_t steps = 0;
  std::vector<StoredPoint> points;
};

// The points as bytes for other ranks, and back. `append_batch` adds to what `batch` holds.
std::string encode_batch(const PointBatch& batch);
void append_batch(PointBatch& batch, const std::string& bytes);

// All calls but those that return a member are collective.
class PointSearch {
 public:
  PointSearch(const World& world, const Walk& walk, const SearchShape& shape);

  // Starts new trails, whose seeds follow from `seed`, the rank and the thread.
  void start_walkers(int threads, uint64_t seed);

  // Returns the yield of all ranks, after a fifth of a second at most.
  PointBatch walk_round();

  // Every rank passes the same points. Returns the steps that resolving matches took, and the
  // first useful answer.
  Resolution look_up(std::span<const StoredPoint> points);

  // Of this rank.
  const PointTable& table() const { return table_; }
  // The steps walked, the points reached and sent, and the wait for other ranks, since the last
  // call.
  StepRecord take_tally() { return std::exchange(tally_, {}); }

 private:
  PointBatch walk_on_thread(Walker& walker) const;

  const World& world_;
  const Walk& walk_;
  const SearchShape shape_;
  PointTable table_;
  StepRecord tally_;
  std::vector<std::unique_ptr<Walker>> walkers_;
};

}  // namespace wagner

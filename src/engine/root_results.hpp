// What the root has found so far, shared by the threads of a rank and merged between ranks.
#pragma once

#include <atomic>
#include <mutex>

#include "comm/world.hpp"
#include "engine/task.hpp"

namespace wagner {

// More than this in one round are refused.
constexpr size_t max_open_matches = 1 << 16;
constexpr size_t max_solutions = 1 << 22;

class RootResults {
 public:
  explicit RootResults(uint64_t enough) : enough_(enough) {}

  // These are safe in any thread.
  void add(uint64_t ordinal, Solution solution);
  void add(uint64_t ordinal, OpenMatch match);
  void offer_least(const Wide& value);
  // Whether the part need not be searched, or not to its end.
  bool can_skip(uint64_t ordinal) const { return ordinal > last_needed_ || is_flooded_; }

  // Collective, and between groups.
  void merge(const World& world);
  bool has_enough() const { return size() >= enough_; }
  bool is_empty() const { return size() == 0 && !least_; }
  void move_to(Findings& findings);

 private:
  size_t size() const { return solutions_.size() + open_.size(); }
  void count(uint64_t ordinal);
  void insert(uint64_t ordinal, Solution solution);

  const uint64_t enough_;
  std::mutex mutex_;
  std::map<Solution, uint64_t> solutions_;  // with the lowest part that gave each
  std::vector<std::pair<uint64_t, OpenMatch>> open_;
  size_t merged_open_ = 0;
  std::vector<std::pair<uint64_t, const Solution*>> unmerged_;
  std::optional<Wide> least_;
  uint64_t highest_ordinal_ = 0;
  std::atomic<uint64_t> last_needed_ = UINT64_MAX;
  std::atomic<bool> is_flooded_ = false;
};

}  // namespace wagner

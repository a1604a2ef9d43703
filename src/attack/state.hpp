// How far an attack has come. This is the content of its checkpoint.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/json.hpp"
#include "engine/task.hpp"
#include "rho/cycle.hpp"

namespace wagner {

struct AttackState {
  static AttackState from_json(const Json& stored);
  Json json() const;

  void add(Solution solution);
  bool has(const Solution& solution) const { return known_.contains(solution); }
  void add(const std::vector<ListSummary>& summaries);

  uint64_t round = 0;  // those before it are finished
  bool is_finished = false;
  std::vector<Solution> solutions;
  std::map<std::pair<uint64_t, int>, ListSummary> lists;
  uint64_t store_bytes_written = 0;
  uint64_t store_bytes_read = 0;
  uint64_t peak_store_bytes = 0;
  uint64_t network_bytes_sent = 0;

  // Matches of this round whose positions are still to be recovered, and the first one's left half.
  std::vector<OpenMatch> open_matches;
  std::vector<Pick> first_half;

  // Pollard's walk, and how often it has started.
  std::optional<CycleSearch<Wide>> walk;
  uint64_t walks = 0;

 private:
  std::set<Solution> known_;
};

}  // namespace wagner

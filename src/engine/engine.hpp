// The engine builds the lists that a search lacks, and searches the root. It knows no problem and
// no method by name. All calls are collective.
#pragma once

#include <memory>

#include "comm/world.hpp"
#include "engine/task.hpp"
#include "fs/store.hpp"
#include "plan/footprint.hpp"
#include "run/step_record.hpp"

namespace wagner {

struct EngineSetup {
  Sizing sizing;
  // Without a path there is no store. The sizes of extents, blocks and queue come from `sizing`.
  fs::StoreOptions store;
  // A store that fills up grows to this size.
  uint64_t most_capacity_bytes = 0;
  // Each may be empty. Only the first is called from inside a step, by one thread at a time.
  std::function<void(const std::string& list, double fraction, double entries_a_second)> progress;
  std::function<void(StepRecord)> step_done;
  std::function<void(const std::string&)> warn;
};

class Engine {
 public:
  // `problem` is the one that plans work on, after linearization.
  Engine(const World& world, const Problem& problem, EngineSetup setup);
  ~Engine();

  // Lists that an earlier search or an earlier start left are used where their constants agree.
  Findings search(const Task& task);

  // Whether the store held lists of an earlier start.
  bool resumed_lists() const;
  fs::Usage store_usage() const;
  void discard_store();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Why the engine cannot run a plan that could be priced, if it cannot.
std::optional<std::string> engine_limit(const Plan& plan, const Shape& shape);

}  // namespace wagner

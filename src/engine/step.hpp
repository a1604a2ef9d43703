// One step: builds a list or searches the root, on all threads of all ranks, a group at a time.
#pragma once

#include <deque>

#include "engine/join.hpp"
#include "engine/ledger.hpp"
#include "engine/presort.hpp"
#include "plan/footprint.hpp"
#include "run/step_record.hpp"

namespace wagner {

// What a rank keeps from step to step.
struct Workshop {
  const World& world;
  const Sizing sizing;
  Ledger& ledger;
  Mailbox* mailbox;  // none for one rank
  std::deque<JoinBuffers>& buffers;
  // Hears the share of the step that is done, and the entries handled on all ranks.
  std::function<void(double fraction, double entries)> progress;
};

// Why a step ended early. All ranks agree on it.
struct Trouble {
  enum class Kind { none, stop, full, corrupt };
  Kind kind = Kind::none;
  int list = 0;  // that is corrupt
  std::string message;
};

class Step {
 public:
  // The inputs must be held.
  Step(const Context& context, int list, Workshop& workshop, RootResults& results);
  ~Step();

  // Collective. Any other error is thrown on all ranks.
  Trouble run(StepRecord& record);

 private:
  class Worker;

  uint64_t groups() const;
  void run_group(uint64_t begin, uint64_t end);
  // Runs `work`, and keeps what it throws for the end of the group.
  void guarded(const std::function<void()>& work) noexcept;
  Trouble agree();
  void finish_group(uint64_t begin, uint64_t end);
  void describe(StepRecord& record) const;

  const Context& context_;
  const int list_;
  Workshop& workshop_;
  RootResults* results_;  // for the root alone
  HeldList& held_;
  std::vector<int> inputs_;  // that are stored
  bool uses_store_ = false;
  std::optional<LeafSource> leaf_;
  std::optional<JoinSource> join_;
  uint64_t tasks_ = 1;
  std::vector<std::unique_ptr<Worker>> workers_;

  std::optional<TaskQueue> queue_;
  std::atomic<bool> gave_up_ = false;
  std::mutex mutex_;
  std::exception_ptr error_;
  Trouble trouble_;
};

}  // namespace wagner

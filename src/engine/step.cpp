#include "engine/step.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "run/stop.hpp"

namespace wagner {
namespace {

// Ranks learn only between groups that the root has found enough.
constexpr uint64_t root_groups = 16;
constexpr uint64_t least_root_tasks = 8;  // for each worker, in a group
constexpr unsigned calls_between_polls = 16;

}  // namespace

class Step::Worker {
 public:
  Worker(Step& step, int number) : step_(step), is_first_(number == 0) {
    const Context& context = step.context_;
    if (step.results_ == nullptr) {
      presort_.emplace(*step.held_.parts);
      checksum_mask_ = low_mask(
          std::min(checksum_key_bits, context.plan.key_bits(context.geometry[step.list_].parent)));
    }
    sink_ = [this](Columns batch, const uint64_t* keys, size_t count) {
      entries += count;
      checksum += checksum_of(keys, count, checksum_mask_);
      presort_->add(batch, keys, count);
      return goes_on();
    };
    if (step.leaf_) scratch_.emplace(*step.leaf_);
    if (!step.join_) return;
    join_.emplace(*step.join_, step.workshop_.buffers[number], step.results_, sink_,
                  [this](uint64_t ordinal) { return goes_on() && is_needed(ordinal); });
  }

  void run_group(Exchange* exchange, bool is_last) {
    if (exchange != nullptr) {
      port_.emplace(*exchange, [this](uint64_t ordinal, std::span<const std::byte> rows) {
        if (!step_.gave_up_) step_.guarded([&] { presort_->deliver(ordinal, rows); });
      });
      presort_->connect(&*port_);
    }
    step_.guarded([this] { run_tasks(); });
    // A list in RAM is not committed, so its chunks may stay open from group to group.
    const bool flushes = presort_ && (is_last || step_.held_.on_disk);
    if (port_) {
      if (flushes && !step_.gave_up_) presort_->flush_remote();
      port_->finish();
      bytes_sent += port_->bytes_sent();
      network_wait_seconds += port_->wait_seconds();
      port_.reset();
    }
    if (flushes && !step_.gave_up_) step_.guarded([this] { presort_->flush_local(); });
  }

  uint64_t entries = 0, checksum = 0;  // of this group
  uint64_t entries_in = 0, entries_out = 0, bytes_sent = 0;
  double network_wait_seconds = 0;

 private:
  bool goes_on() {
    if (port_ && ++calls_ % calls_between_polls == 0) port_->poll();
    if (stop_requested()) step_.gave_up_ = true;
    return !step_.gave_up_.load(std::memory_order_relaxed);
  }

  bool is_needed(uint64_t task) const {
    return step_.results_ == nullptr || !step_.results_->can_skip(task);
  }

  std::optional<uint64_t> claim() {
    if (!goes_on()) return std::nullopt;
    std::optional<uint64_t> task = step_.queue_->take();
    // A leaf needs no input, so a rank that is ahead takes over the tasks of another.
    if (!task && port_ && step_.leaf_) {
      port_->ask_for_tasks();
      task = step_.queue_->take();
    }
    if (!task || !is_needed(*task)) return std::nullopt;
    if (join_) join_->prefetch(*task);
    return task;
  }

  // With the store, a task is claimed early so that its part loads while the last one is joined.
  void run_tasks() {
    for (std::optional<uint64_t> task = claim(); task;) {
      std::optional<uint64_t> next;
      if (join_) entries_in += join_->load(*task);
      if (step_.uses_store_) next = claim();
      if (join_) {
        join_->match(*task);
      } else {
        step_.leaf_->run_task(*task, *scratch_, sink_);
      }
      if (is_first_) {
        const double threads =
            static_cast<double>(step_.workers_.size()) * step_.workshop_.world.ranks();
        step_.workshop_.progress(
            static_cast<double>(*task + 1) / static_cast<double>(step_.tasks_),
            threads * static_cast<double>(join_ ? entries_in : entries_out + entries));
      }
      task = step_.uses_store_ ? next : claim();
    }
  }

  Step& step_;
  const bool is_first_;
  uint64_t checksum_mask_ = 0;
  unsigned calls_ = 0;
  EntrySink sink_;
  std::optional<Presort> presort_;
  std::optional<Exchange::Port> port_;
  std::optional<LeafSource::Scratch> scratch_;
  std::optional<Join> join_;
};

Step::Step(const Context& context, int list, Workshop& workshop, RootResults& results)
    : context_(context),
      list_(list),
      workshop_(workshop),
      results_(list == context.plan.root() ? &results : nullptr),
      held_(workshop.ledger.hold(context, list)),
      uses_store_(held_.on_disk) {
  const List& node = context.list(list);
  const auto parts_of = [&](int input) -> InputParts {
    if (context.list(input).keep == Keep::on_demand) return {};
    const HeldList& held = workshop.ledger.hold(context, input);
    if (inputs_.empty() || inputs_[0] != input) inputs_.push_back(input);
    uses_store_ = uses_store_ || held.on_disk;
    return {held.parts.get(), held.trail.get()};
  };
  const InputParts left = node.is_leaf() ? InputParts{} : parts_of(node.left);
  const InputParts right = node.is_leaf() ? InputParts{} : parts_of(node.right);
  tasks_ =
      node.is_leaf() ? leaf_tasks(node) : uint64_t{1} << context.list(node.left).layout.part_bits;
  guarded([&] {
    if (node.is_leaf()) {
      leaf_.emplace(context, list);
    } else {
      join_.emplace(context, list, left, right);
    }
  });
  const double useful =
      std::ceil(std::min<double>(tasks_, useful_threads(context.plan, context.geometry, list)) /
                workshop.world.ranks());
  for (int number = 0; number < std::min<double>(workshop.sizing.workers, useful); ++number) {
    workers_.push_back(std::make_unique<Worker>(*this, number));
  }
}

Step::~Step() = default;

void Step::guarded(const std::function<void()>& work) noexcept {
  Trouble trouble;
  std::exception_ptr error;
  try {
    try {
      work();
      return;
    } catch (const CorruptList& corrupt) {
      trouble = {Trouble::Kind::corrupt, corrupt.list, corrupt.what()};
    } catch (const fs::Error& failure) {
      if (failure.kind() != fs::Error::Kind::full) throw;
      trouble = {Trouble::Kind::full, 0, failure.what()};
    } catch (const Skew& skew) {
      refuse(
          "the input is too skewed: the step that builds {} {}. Remove repeated values from the "
          "input, or give more --memory",
          context_.list(list_).name, skew.what());
    }
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = error;
  if (trouble.kind > trouble_.kind) trouble_ = trouble;
  gave_up_ = true;
}

uint64_t Step::groups() const {
  const int ranks = workshop_.world.ranks();
  if (results_ == nullptr)
    return held_.on_disk ? std::min<uint64_t>(tasks_, workshop_.sizing.groups) : 1;
  if (ranks == 1 && !held_.on_disk) return 1;
  const uint64_t most = tasks_ / (least_root_tasks * ranks * workshop_.sizing.workers);
  return std::clamp<uint64_t>(most, 1, ranks == 1 ? workshop_.sizing.groups : root_groups);
}

void Step::run_group(uint64_t begin, uint64_t end) {
  const World& world = workshop_.world;
  const uint64_t ranks = world.ranks();
  const uint64_t first = begin + (ranks + world.rank() - begin % ranks) % ranks;
  queue_.emplace(ranks).add({first, (end + ranks - 1 - first) / ranks});
  std::optional<Exchange> exchange;
#pragma omp parallel num_threads(workers_.size())
  {
#pragma omp single
    if (results_ == nullptr && workshop_.mailbox != nullptr) {
      exchange.emplace(world, *workshop_.mailbox, omp_get_num_threads(), *queue_, gave_up_);
    }
    workers_[omp_get_thread_num()]->run_group(exchange ? &*exchange : nullptr, end == tasks_);
  }
  if (held_.on_disk && !gave_up_) guarded([this] { workshop_.ledger.store()->flush(); });
}

Trouble Step::agree() {
  const World& world = workshop_.world;
  std::array<uint64_t, 3> sums{gave_up_ ? 1U : 0U};
  for (const auto& worker : workers_) {
    worker->entries_out += worker->entries;
    sums[1] += std::exchange(worker->entries, 0);
    sums[2] += std::exchange(worker->checksum, 0);
  }
  world.sum(sums);
  if (sums[0] == 0) {
    held_.entries += sums[1];
    held_.checksum += sums[2];
    return {};
  }
  world.together([&] {
    if (error_) std::rethrow_exception(error_);
  });
  Trouble worst{static_cast<Trouble::Kind>(
      world.max(static_cast<uint64_t>(std::max(trouble_.kind, Trouble::Kind::stop))))};
  const bool is_mine = trouble_.kind == worst.kind;
  worst.list = static_cast<int>(world.min(is_mine ? trouble_.list : INT32_MAX));
  for (const std::string& message : world.all_gather(
           is_mine ? fmt::format("rank {}: {}", world.rank(), trouble_.message) : "")) {
    if (worst.message.empty()) worst.message = message;
  }
  return worst;
}

void Step::finish_group(uint64_t begin, uint64_t end) {
  Ledger& ledger = workshop_.ledger;
  if (results_ != nullptr) {
    // What was found is not in the record, so the record must not pass the parts that held it.
    results_->merge(workshop_.world);
    if (!results_->is_empty() || !held_.on_disk || end == tasks_) return;
  }
  held_.tasks_done = end;
  held_.is_complete = end == tasks_;
  for (const int input : inputs_) {
    if (results_ != nullptr || context_.list(input).keep == Keep::kept) continue;
    HeldList& held = *ledger.find(input);
    if (held_.is_complete) {
      ledger.consume(input);
    } else if (held.on_disk) {
      for (uint64_t ordinal = begin; ordinal < end; ++ordinal) {
        if (held.parts->map().owner(ordinal) == workshop_.world.rank())
          held.parts->free_part(ordinal);
      }
      held.parts_freed = end;
    }
  }
  if (held_.is_complete) {
    const Constants& constants = context_.task.constants;
    const uint64_t round =
        context_.geometry[list_].is_setup ? constants.epoch_start : constants.round;
    ledger.summaries().push_back({fmt::format("{}@{}", context_.list(list_).name, round), round,
                                  list_, held_.entries, held_.checksum});
  }
  if (uses_store_) ledger.commit();
}

void Step::describe(StepRecord& record) const {
  for (const auto& worker : workers_) {
    record.entries_in += worker->entries_in;
    record.entries_out += worker->entries_out;
    record.bytes_sent += worker->bytes_sent;
    record.network_wait_seconds +=
        worker->network_wait_seconds / static_cast<double>(workers_.size());
  }
  if (!held_.parts) return;
  const PartMap& map = held_.parts->map();
  record.parts = map.local_parts();
  for (uint64_t ordinal = map.rank; ordinal < map.parts(); ordinal += map.ranks) {
    const uint64_t entries = held_.parts->entries(ordinal);
    record.smallest_part =
        std::cmp_equal(ordinal, map.rank) ? entries : std::min(record.smallest_part, entries);
    record.largest_part = std::max(record.largest_part, entries);
  }
}

Trouble Step::run(StepRecord& record) {
  const uint64_t group_tasks = (tasks_ + groups() - 1) / groups();
  for (uint64_t begin = held_.tasks_done; begin < tasks_; begin += group_tasks) {
    const uint64_t end = std::min(tasks_, begin + group_tasks);
    run_group(begin, end);
    if (Trouble trouble = agree(); trouble.kind != Trouble::Kind::none) return trouble;
    finish_group(begin, end);
    if (results_ != nullptr && results_->has_enough()) break;
  }
  describe(record);
  return {};
}

}  // namespace wagner

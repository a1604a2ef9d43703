#include "engine/engine.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "base/units.hpp"
#include "engine/references.hpp"
#include "engine/step.hpp"

namespace wagner {
namespace {

// A disk that damages one search more often than this is not worth repairing.
constexpr int most_repairs = 4;

fs::StoreOptions sized(fs::StoreOptions options, const Sizing& sizing) {
  options.capacity_bytes = sizing.capacity_bytes;
  options.extent_bytes = sizing.extent_bytes;
  options.block_bytes = sizing.block_bytes;
  options.queue_bytes = sizing.queue_bytes;
  return options;
}

}  // namespace

class Engine::State {
 public:
  State(const World& world, const Problem& problem, EngineSetup setup)
      : world_(world),
        problem_(problem),
        setup_(std::move(setup)),
        budget_(setup_.sizing.engine_bytes),
        pool_(budget_, setup_.sizing.chunk_bytes),
        ledger(world, sized(setup_.store, setup_.sizing), setup_.most_capacity_bytes, pool_),
        resumed(!ledger.is_empty()) {
    const Sizing& sizing = setup_.sizing;
    for (int worker = 0; worker < sizing.workers; ++worker) buffers_.emplace_back(budget_);
    if (world.ranks() > 1)
      mailbox_.emplace(world, sizing.message_bytes, sizing.send_buffers, sizing.receive_buffers);
  }

  Findings search(const Task& task) {
    if (!tables_ || tables_->instance() != task.constants.instance)
      tables_.emplace(problem_, task.constants.instance);
    const Geometry geometry = geometry_of(task.plan, problem_.shape());
    const Context context{task, task.plan, problem_.shape(), geometry, *tables_, budget_};
    for (int repairs = 0;;) {
      Findings findings;
      const Trouble trouble = attempt(context, findings);
      findings.stopped = trouble.kind == Trouble::Kind::stop;
      findings.lists = ledger.summaries();
      if (findings.stopped) ledger.sync();
      if (trouble.kind <= Trouble::Kind::stop) return findings;
      if (trouble.kind == Trouble::Kind::full && !ledger.grow()) {
        fault("{}. Give more --capacity, or make room on the disk, and resume", trouble.message);
      }
      if (trouble.kind != Trouble::Kind::corrupt) continue;
      if (++repairs > most_repairs)
        fault("{}, and lists keep failing their checksums; replace the disk, and resume",
              trouble.message);
      repair(context, trouble);
    }
  }

 private:
  Trouble attempt(const Context& context, Findings& findings) {
    if (ledger.begin_search(context)) ledger.commit();
    const int root = context.plan.root();
    const bool refers =
        context.list(context.list(root).left).layout.representation == Representation::references;
    // Most matches of references use an entry twice, so none counts until it has been followed.
    RootResults results(refers ? UINT64_MAX : context.task.enough);
    if (Trouble trouble = build(context, root, results); trouble.kind != Trouble::Kind::none)
      return trouble;
    results.move_to(findings);
    if (refers) {
      try {
        for (const auto& picks :
             follow_references(context, world_, ledger, std::exchange(findings.open_matches, {}))) {
          if (auto solution = context.task.accept(picks))
            findings.solutions.push_back(std::move(*solution));
        }
      } catch (const CorruptList& corrupt) {
        return {Trouble::Kind::corrupt, corrupt.list, corrupt.what()};
      }
      std::ranges::sort(findings.solutions);
    }
    // Lists in the store stay until the next search, in case this one's result is lost in a kill.
    for (int list = 0; list <= root; ++list) {
      const HeldList* held = ledger.find(list);
      if (held != nullptr && !held->on_disk && context.list(list).keep != Keep::kept)
        ledger.drop(list);
    }
    return {};
  }

  Trouble build(const Context& context, int list, RootResults& results) {
    const List& node = context.list(list);
    const HeldList* held = ledger.find(list);
    if (node.keep == Keep::on_demand || (held != nullptr && held->is_complete)) return {};
    for (const int input : {node.left, node.right}) {
      if (node.is_leaf()) break;
      if (Trouble trouble = build(context, input, results); trouble.kind != Trouble::Kind::none)
        return trouble;
    }
    const Stopwatch time;
    Workshop workshop{world_,
                      setup_.sizing,
                      ledger,
                      mailbox_ ? &*mailbox_ : nullptr,
                      buffers_,
                      [&](double fraction, double entries) {
                        if (setup_.progress)
                          setup_.progress(node.name, fraction, entries / time.seconds());
                      }};
    const fs::Usage before = ledger.usage();
    StepRecord record{.list = node.name, .round = context.task.constants.round};
    Trouble trouble = Step(context, list, workshop, results).run(record);
    if (trouble.kind != Trouble::Kind::none || !setup_.step_done) return trouble;
    const fs::Usage after = ledger.usage();
    record.seconds = time.seconds();
    record.bytes_read = after.bytes_read - before.bytes_read;
    record.bytes_written = after.bytes_written - before.bytes_written;
    record.disk_wait_seconds = (after.wait_seconds - before.wait_seconds) / setup_.sizing.workers;
    setup_.step_done(record);
    return {};
  }

  // Later lists go too, so that building this one again takes no more room than it did at first.
  // With references all go: a list that is built again has its entries in another order.
  void repair(const Context& context, const Trouble& trouble) {
    if (setup_.warn) {
      setup_.warn(fmt::format("{}; list {} is built again", trouble.message,
                              context.list(trouble.list).name));
    }
    ledger.reopen();
    const Site site;
    const std::vector<int> order = steps_of(Setting(context.plan, context.shape, site), false);
    const auto first =
        context.shape.height > 0 ? order.begin() : std::ranges::find(order, trouble.list);
    std::for_each(first, order.end(), [&](int list) { ledger.drop(list); });
    ledger.commit();
  }

  const World& world_;
  const Problem& problem_;
  EngineSetup setup_;
  MemoryBudget budget_;
  ChunkPool pool_;
  std::deque<JoinBuffers> buffers_;
  std::optional<Mailbox> mailbox_;
  std::optional<BlockTables> tables_;

 public:
  Ledger ledger;
  const bool resumed;
};

Engine::Engine(const World& world, const Problem& problem, EngineSetup setup)
    : state_(std::make_unique<State>(world, problem, std::move(setup))) {}

Engine::~Engine() = default;

Findings Engine::search(const Task& task) {
  return state_->search(task);
}
bool Engine::resumed_lists() const {
  return state_->resumed;
}
fs::Usage Engine::store_usage() const {
  return state_->ledger.usage();
}

void Engine::discard_store() {
  if (state_->ledger.store() != nullptr) state_->ledger.store()->discard();
}

std::optional<std::string> engine_limit(const Plan& plan, const Shape& shape) {
  const Geometry geometry = geometry_of(plan, shape);
  for (int list = 0; list < plan.root(); ++list) {
    const List& node = plan.lists[list];
    const auto limit = [&](const char* what) { return fmt::format("list {} {}", node.name, what); };
    if (geometry[list].log2_entries - node.layout.part_bits > 30.5)
      return limit("has parts of over 2^30 entries; give it more");
    if (node.is_leaf()) {
      const double inner = has_inner_table(node) ? log2_size(node.slots.back()) : 0;
      if (log2_choices(node) - inner > 63 || inner > 30)
        return limit("has over 2^63 choices to enumerate; cut its slots");
      if (geometry[list].first_bit > 63) return limit("is clamped on over 63 bits");
    } else if (node.zero_bits - geometry[node.left].first_bit > 64) {
      return limit("is joined on over 64 bits beyond those of its parts");
    }
  }
  return std::nullopt;
}

}  // namespace wagner

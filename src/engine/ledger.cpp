#include "engine/ledger.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/random.hpp"

namespace wagner {
namespace {

constexpr int record_version = 1;

uint64_t round_of(const Context& context, int list) {
  return context.geometry[list].is_setup ? context.task.constants.epoch_start
                                         : context.task.constants.round;
}

uint64_t tag_of(const Context& context, int list) {
  const ListGeometry& own = context.geometry[list];
  uint64_t tag = mix(context.constants(list).tag + mix(round_of(context, list)));
  const auto absorb = [&](uint64_t word) { tag = mix(tag + 1) ^ word; };
  for (const int number :
       {own.first_bit, own.value_bits, own.position_bits, context.plan.root(),
        static_cast<int>(context.plan.method), context.list(list).layout.on_disk ? 1 : 0}) {
    absorb(number);
  }
  for (const auto& [leaf, known] : context.task.restrictions) absorb(known.position);
  return mix(tag);
}

// The newest generation that every rank has, or 0. Each rank has at most two.
uint64_t common_generation(const World& world, const std::vector<uint64_t>& own) {
  for (const uint64_t candidate :
       {world.min(own.empty() ? 0 : own.back()), world.max(own.empty() ? 0 : own.front())}) {
    if (!world.any(std::ranges::find(own, candidate) == own.end())) return candidate;
  }
  return 0;
}

}  // namespace

Ledger::Ledger(const World& world, fs::StoreOptions options, uint64_t most_capacity_bytes,
               ChunkPool& pool)
    : world_(world),
      options_(std::move(options)),
      most_capacity_bytes_(most_capacity_bytes),
      pool_(pool) {
  reopen();
}

void Ledger::reopen() {
  lists_.clear();
  if (options_.paths.empty()) return;
  earlier_ = usage();
  store_.reset();
  world_.together([&] {
    try {
      store_ = std::make_unique<fs::Store>(options_);
    } catch (const fs::Error& error) {
      if (error.kind() == fs::Error::Kind::refused) refuse("{}", error.what());
      throw;
    }
  });
  const uint64_t generation = common_generation(world_, store_->generations());
  world_.together([&] { store_->roll_back(generation); });
  // A store that was copied from another moment may have the same generation and other lists.
  const bool differs = world_.any(world_.broadcast(store_->record()) != store_->record());
  world_.together([&] {
    if (differs) store_->roll_back(0);
    if (!store_->record().empty()) read_record(store_->record());
  });
}

bool Ledger::grow() {
  const uint64_t capacity = world_.max(store_->usage().capacity_bytes);
  if (capacity >= most_capacity_bytes_ || options_.capacity_bytes >= most_capacity_bytes_)
    return false;
  options_.capacity_bytes = std::min(2 * capacity, most_capacity_bytes_);
  reopen();
  return true;
}

void Ledger::read_record(const std::string& record) {
  const Json state = Json::parse(record);
  if (state.at("version") > record_version) {
    refuse("{} is from a later release of wagner; resume the run with that one",
           options_.paths[0].string());
  }
  for (const Json& row : state.at("lists")) {
    lists_[row.at("list")] = {row.at("tag"),         true,
                              row.at("tasks_done"),  row.at("complete"),
                              row.at("entries"),     row.at("checksum"),
                              row.at("parts_freed"), row.at("consumed")};
  }
  search_tag_ = state.at("search");
  summaries_.clear();
  for (const Json& row : state.at("summaries"))
    summaries_.push_back({row[0], row[1], row[2], row[3], row[4]});
}

void Ledger::commit() {
  Json state{{"version", record_version},
             {"search", search_tag_},
             {"lists", Json::array()},
             {"summaries", Json::array()}};
  for (const auto& [list, held] : lists_) {
    if (!held.on_disk) continue;
    state["lists"].push_back({{"list", list},
                              {"tag", held.tag},
                              {"tasks_done", held.tasks_done},
                              {"complete", held.is_complete},
                              {"entries", held.entries},
                              {"checksum", held.checksum},
                              {"parts_freed", held.parts_freed},
                              {"consumed", held.is_consumed}});
  }
  for (const ListSummary& row : summaries_)
    state["summaries"].push_back({row.name, row.round, row.list, row.entries, row.checksum});
  world_.together([&] { store_->draft(state.dump()); });
  // The plan has no room for inputs that only the last synced commit still needs.
  if (world_.any(at_risk_.seconds() > sync_pause_seconds || store_->usage().retained_bytes > 0))
    sync();
}

void Ledger::sync() {
  if (!store_) return;
  world_.together([&] { store_->sync(); });
  // Only now is no rank in need of the commit before.
  world_.together([&] { store_->retire_previous(); });
  at_risk_.restart();
}

void Ledger::attach(const Context& context, int list, HeldList& held) {
  if (list == context.plan.root()) return;
  const ListGeometry& own = context.geometry[list];
  const PartMap map{context.list(list).layout.part_bits, world_.rank(), world_.ranks()};
  fs::Store* store = held.on_disk ? store_.get() : nullptr;
  if (!held.parts && !held.is_consumed) {
    held.parts = std::make_unique<StoredList>(map, own.entry_bytes(), pool_, store,
                                              first_file_of(list, false));
  }
  if (!held.trail && own.has_trail) {
    held.trail = std::make_unique<StoredList>(map, (own.position_bits + 7) / 8, pool_, store,
                                              first_file_of(list, true));
  }
}

bool Ledger::begin_search(const Context& context) {
  const int root = context.plan.root();
  if (search_tag_ != tag_of(context, root)) summaries_.clear();
  search_tag_ = tag_of(context, root);
  // What is not synced now is either dropped below, or took less than the pause to build.
  at_risk_.restart();
  bool changed = false;
  // Parents come first: a list with freed parts serves only the step that freed them.
  for (auto next = lists_.rbegin(); next != lists_.rend();) {
    const int list = next->first;
    HeldList& held = next->second;
    bool is_useful = list <= root && (list == root || context.geometry[list].parent >= 0) &&
                     held.tag == tag_of(context, list);
    if (is_useful && (held.parts_freed > 0 || held.is_consumed)) {
      const HeldList* parent = find(context.geometry[list].parent);
      is_useful = parent != nullptr && (held.is_consumed || parent->tasks_done >= held.parts_freed);
    }
    if (is_useful) {
      attach(context, list, held);
      ++next;
    } else {
      changed = changed || held.on_disk;
      drop(list);
      next = std::make_reverse_iterator(lists_.lower_bound(list));
    }
  }
  return changed;
}

HeldList* Ledger::find(int list) {
  const auto found = lists_.find(list);
  return found == lists_.end() ? nullptr : &found->second;
}

HeldList& Ledger::hold(const Context& context, int list) {
  HeldList& held = lists_[list];
  const List& node = context.list(list);
  held.tag = tag_of(context, list);
  // The root holds nothing, but how far it has come is worth keeping while its inputs are.
  held.on_disk = list == context.plan.root() ? context.list(node.left).layout.on_disk &&
                                                   context.list(node.right).layout.on_disk
                                             : node.layout.on_disk;
  attach(context, list, held);
  return held;
}

void Ledger::remove_files(fs::FileId first) {
  for (const fs::FileId file : store_->files()) {
    if (file >> file_ordinal_bits == first >> file_ordinal_bits) store_->remove(file);
  }
}

void Ledger::consume(int list) {
  HeldList& held = lists_.at(list);
  if (!held.trail) {
    drop(list);
    return;
  }
  if (held.on_disk) remove_files(first_file_of(list, false));
  held.parts.reset();
  held.is_consumed = true;
}

void Ledger::drop(int list) {
  const HeldList* held = find(list);
  if (held != nullptr && held->on_disk) {
    remove_files(first_file_of(list, false));
    remove_files(first_file_of(list, true));
  }
  lists_.erase(list);
}

fs::Usage Ledger::usage() const {
  if (!store_) return earlier_;
  fs::Usage usage = store_->usage();
  usage.peak_bytes = std::max(usage.peak_bytes, earlier_.peak_bytes);
  usage.bytes_written += earlier_.bytes_written;
  usage.bytes_read += earlier_.bytes_read;
  usage.wait_seconds += earlier_.wait_seconds;
  return usage;
}

}  // namespace wagner

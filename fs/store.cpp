#include "fs/store.hpp"

#include <algorithm>
#include <set>

#include "fs/file_read.hpp"
#include "fs/file_table.hpp"
#include "fs/journal.hpp"

namespace wagner::fs {
namespace {

void check_slots(int slot, int slots) {
  if (slot < 0 || slot >= slots || slots > static_cast<int>(max_slots)) {
    decline("a store is shared by 1 to {} ranks; slot {} of {} is not one", max_slots, slot, slots);
  }
}

// The options, checked, with a `warn` that can be called and does not repeat itself.
StoreOptions prepare(StoreOptions options) {
  check_slots(options.slot, options.slots);
  if (options.paths.empty() || options.paths.size() > max_devices) {
    decline("a store has 1 to {} paths, not {}", max_devices, options.paths.size());
  }
  if (!is_extent_size(options.extent_bytes) || !is_extent_size(options.block_bytes) ||
      options.block_bytes > options.extent_bytes) {
    decline(
        "blocks of {} and extents of {} bytes: both must be powers of two from 4 KiB to 1 GiB, "
        "and the block no larger",
        options.block_bytes, options.extent_bytes);
  }
  if (options.capacity_bytes > max_device_bytes / (2 * max_slots)) {
    decline("a capacity of {} bytes is past the limit of 1 PiB", options.capacity_bytes);
  }
  if (options.owner.size() > max_owner_bytes) {
    decline("a store's owner has at most {} bytes", max_owner_bytes);
  }
  options.warn = [warn = options.warn,
                  said = std::set<std::string>()](const std::string& message) mutable {
    if (warn && said.insert(message).second) warn(message);
  };
  return options;
}

const Volumes& start_volumes(Volumes& volumes, uint64_t capacity_bytes) {
  for (const auto& volume : volumes) volume->grow(capacity_bytes);
  for (const auto& volume : volumes) volume->start();
  return volumes;
}

std::unique_ptr<IoQueue> make_queue(const Volumes& volumes, const Warn& warn) {
  // Buffered I/O has to wait for each write before it can drop the pages, which suits threads.
  const bool is_direct =
      std::ranges::all_of(volumes, [](const auto& volume) { return volume->device().is_direct(); });
  std::unique_ptr<IoQueue> ring = is_direct ? try_ring_queue(warn) : nullptr;
  return ring ? std::move(ring) : make_thread_queue();
}

}  // namespace

class Store::State {
 public:
  explicit State(const StoreOptions& options)
      : volumes(open_volumes(options)),
        journal(volumes, options.extent_bytes, options.warn),
        space(start_volumes(volumes, capacity_share(options, journal.current().extent_bytes)),
              journal.current().extent_bytes),
        queue(make_queue(volumes, options.warn)),
        files(space, *queue, monitor, std::min(options.block_bytes, space.extent_bytes()),
              options.queue_bytes) {
    adopt_current_commit();
  }

  void adopt_current_commit() {
    files.adopt(journal.current());
    space.reset(journal.current(), journal.previous());
  }

  template <typename Change>
  void change_journal(Change change) {
    monitor.guard([&] { monitor.count_as_waiting(change); });
  }

  Monitor monitor;
  Volumes volumes;
  Journal journal;
  ExtentSpace space;
  std::unique_ptr<IoQueue> queue;
  FileTable files;
};

Store::Store(const StoreOptions& options) : state_(std::make_unique<State>(prepare(options))) {}

Store::~Store() = default;

void Store::append(FileId file, std::span<const std::byte> bytes) {
  state_->monitor.check();
  state_->files.append(file, bytes);
}

void Store::flush() {
  state_->files.flush();
  state_->monitor.check();
}

uint64_t Store::size(FileId file) const {
  return state_->files.sizes(file).payload_bytes;
}

uint64_t Store::read_buffer_bytes(FileId file) const {
  return state_->files.sizes(file).stored_bytes;
}

Store::Read Store::read(FileId file, std::span<std::byte> buffer) {
  state_->monitor.check();
  FileMap map = state_->files.settle(file);
  state_->monitor.check();
  Read read;
  if (map.stored_bytes == 0) return read;
  if (buffer.size() < map.stored_bytes ||
      reinterpret_cast<uintptr_t>(buffer.data()) % alignment_bytes != 0) {
    throw std::invalid_argument("a read needs an aligned buffer of read_buffer_bytes()");
  }
  read.state_ = std::make_unique<Read::State>(file, std::move(map), buffer, state_->space,
                                              *state_->queue, state_->monitor);
  return read;
}

void Store::remove(FileId file) {
  state_->monitor.check();
  state_->files.remove(file);
}

std::vector<FileId> Store::files() const {
  return state_->files.ids();
}

uint64_t Store::draft(const std::string& record) {
  if (record.size() > max_record_bytes) {
    decline("a commit's record has at most {} bytes, not {}", max_record_bytes, record.size());
  }
  flush();
  state_->change_journal(
      [&] { state_->journal.write({.record = record, .files = state_->files.snapshot()}); });
  state_->space.reset(state_->journal.current(), state_->journal.previous());
  return state_->journal.current().generation;
}

void Store::sync() {
  state_->change_journal([&] { state_->journal.sync(); });
}

uint64_t Store::commit(const std::string& record) {
  const uint64_t generation = draft(record);
  sync();
  return generation;
}

void Store::retire_previous() {
  state_->change_journal([&] { state_->journal.keep_only(state_->journal.current().generation); });
  state_->space.retire_previous();
}

std::vector<uint64_t> Store::generations() const {
  std::vector<uint64_t> found;
  for (const Commit* commit : {state_->journal.previous(), &state_->journal.current()}) {
    if (commit != nullptr && commit->generation != 0) found.push_back(commit->generation);
  }
  return found;
}

void Store::roll_back(uint64_t generation) {
  state_->monitor.check();
  if (generation != 0 && std::ranges::count(generations(), generation) == 0) {
    decline("{} holds no commit {}", state_->volumes[0]->device().name(), generation);
  }
  state_->change_journal([&] { state_->journal.keep_only(generation); });
  state_->adopt_current_commit();
}

std::string Store::record() const {
  return state_->journal.current().record;
}

void Store::discard() {
  if (state_->volumes.empty()) return;
  state_->monitor.record({Error::Kind::refused, "the store has been discarded"});
  state_->files.adopt({});
  state_->space.reset({}, nullptr);
  for (const auto& volume : state_->volumes) volume->release();
  state_->volumes.clear();  // a deleted file gives its space back when it is closed
}

Usage Store::usage() const {
  Usage usage;
  state_->space.report(usage);
  state_->monitor.report(usage);
  return usage;
}

uint64_t Store::extent_bytes() const {
  return state_->space.extent_bytes();
}

uint64_t formatted_capacity_bytes(const std::filesystem::path& path, int slots) {
  check_slots(0, slots);
  Device device(path, Device::Access::read);
  device.try_direct_io();
  Superblock block = choose_superblock(read_superblock_copies(device), device);
  if (block.slots != static_cast<uint32_t>(slots)) block.divide(slots);
  return block.slice(0).capacity_bytes();
}

uint64_t overhead_bytes(uint64_t capacity_bytes, uint64_t extent_bytes) {
  const uint64_t rounded_bytes = round_up(capacity_bytes, extent_bytes);
  return superblocks_bytes + 2 * commit_area_bytes(rounded_bytes) + rounded_bytes - capacity_bytes;
}

}  // namespace wagner::fs

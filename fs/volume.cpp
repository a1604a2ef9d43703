#include "fs/volume.hpp"

#include <unistd.h>

#include <cstdio>

namespace wagner::fs {

Volume::Volume(const std::filesystem::path& path, uint64_t capacity_bytes,
               const StoreOptions& options)
    : owner_(options.owner), slot_(options.slot), slots_(options.slots) {
  if (is_missing(path)) create(path, capacity_bytes, options.warn);
  device_ = std::make_unique<Device>(path, Device::Access::write);
  const std::string obstacle = device_->try_direct_io();
  const SuperblockLock turn(*device_);
  repair(options.warn);
  load_claim();
  if (!obstacle.empty()) {
    options.warn(
        fmt::format("direct I/O (O_DIRECT) is not available: {}; using buffered I/O", obstacle));
  }
}

// The file gets its name only when it is a store, so a crash leaves no half of one there.
void Volume::create(const std::filesystem::path& path, uint64_t capacity_bytes, const Warn& warn) {
  if (capacity_bytes == 0 || names_a_device(path)) throw system_failure("open", path, ENOENT);
  const Device draft(path.string() + ".creating", Device::Access::create);
  const SuperblockLock turn(draft);
  ProvisionalFile unfinished{draft.path()};
  if (!is_missing(path)) return;  // another slot was quicker

  const uint64_t area_bytes = commit_area_bytes(capacity_bytes);
  Superblock block = new_superblock(superblocks_bytes + slots_ * (2 * area_bytes + capacity_bytes));
  block.is_temporary = true;
  block.slots = slots_;
  block.area_bytes = area_bytes;
  block.owner = owner_;
  if (ftruncate(draft.descriptor(), 0) != 0) throw system_failure("empty", draft.path(), errno);
  if (!draft.preallocate(block.size_bytes)) {
    warn("the store's file system cannot reserve space, so it may fill up during the run");
  }
  write_superblock(draft, block);
  if (std::rename(draft.path().c_str(), path.c_str()) != 0) {
    throw system_failure("create", path, errno);
  }
  unfinished.path.clear();
  if (slots_ == 1) provisional_.path = path;
  sync_parent_directory(path);
}

void Volume::repair(const Warn& warn) {
  const SuperblockCopies copies = read_superblock_copies(*device_);
  Superblock block = choose_superblock(copies, *device_);
  // A claim without an owner, such as a benchmark's, lapses with its process.
  if (block.owner.empty() && !owner_.empty() && !block.is_temporary &&
      !device_->is_locked_by_another(slots_range)) {
    block.drop_claim();
  }
  if (block.is_claimed() && block.owner != owner_) return;  // not ours to touch
  device_->require_within_size_limit(block.size_bytes);

  if (const uint64_t size_bytes = device_->size_bytes(); size_bytes < block.size_bytes) {
    const std::string complaint = fmt::format("{} has shrunk from {} to {}", device_->name(),
                                              in_mib(block.size_bytes), in_mib(size_bytes));
    if (!block.is_temporary || device_->is_block_device()) {
      decline("{}; restore it, or erase it with `wagner store format --force`", complaint);
    }
    device_->preallocate(block.size_bytes);
    warn(complaint + "; what was cut off counts as damaged");
  }
  if (copies.first != block || copies.second != block) write_superblock(*device_, block);
  if (!copies.first || !copies.second) {
    warn(fmt::format("a superblock of {} was damaged, and has been restored from its copy",
                     device_->name()));
  }
}

// The caller holds the superblock's lock.
void Volume::load_claim() {
  superblock_ = first_intact(read_superblock_copies(*device_), *device_);
  const std::string name = device_->name();
  if (!superblock_.is_claimed()) {
    superblock_.owner = owner_;
    superblock_.divide(slots_);
  }
  if (superblock_.owner != owner_) {
    if (device_->is_locked_by_another(slots_range)) {
      decline("{} is in use by another run ({}); wait for it to end, or stop it", name,
              superblock_.owner.empty() ? "a benchmark" : superblock_.owner);
    }
    decline(
        "{0} holds the unfinished run {1}. Resume that run, or erase it with "
        "`wagner store format --force {0}`",
        name, superblock_.owner);
  }
  if (superblock_.slots != slots_) {
    decline("{0} was shared by {1} rank(s) when this run began, not by {2}; resume with {1}", name,
            superblock_.slots, slots_);
  }
  if (slice().capacity_bytes() == 0) {
    decline("{} is too small for {} rank(s): each needs more than {}", name, slots_,
            in_mib(2 * superblock_.area_bytes));
  }
}

void Volume::lock(const Warn& warn) {
  if (!lock_slots(*device_, {slice().offset, slice().bytes})) {
    warn("the store's file system has no locks; do not start this run twice at once");
  }
  const Superblock before = superblock_;
  const SuperblockLock turn(*device_);
  load_claim();
  if (superblock_.id != before.id) decline("{} has just been formatted", device_->name());
}

void Volume::start() {
  const SuperblockLock turn(*device_);
  load_claim();
  if (superblock_.started_slots.insert(slot_).second) write_superblock(*device_, superblock_);
  provisional_.path.clear();
}

void Volume::grow(uint64_t capacity_bytes) {
  if (!superblock_.is_temporary || slots_ != 1 || device_->is_block_device()) return;
  if (capacity_bytes <= slice().capacity_bytes()) return;
  const SuperblockLock turn(*device_);
  superblock_.size_bytes = slice().extents_offset() + capacity_bytes;
  device_->preallocate(superblock_.size_bytes);
  device_->sync();
  write_superblock(*device_, superblock_);
  device_->lock(slots_range, {});
}

void Volume::release() {
  const SuperblockLock turn(*device_);
  load_claim();
  superblock_.started_slots.erase(slot_);
  Superblock block = superblock_;
  if (block.started_slots.empty()) {
    if (block.is_temporary && !device_->is_block_device()) {
      if (!device_->is_at_its_path() || unlink(device_->path().c_str()) == 0) return;
      throw system_failure("delete", device_->path(), errno);
    }
    block.drop_claim();
  }
  write_superblock(*device_, block);
}

uint64_t capacity_share(const StoreOptions& options, uint64_t extent_bytes) {
  return round_up(divide_up(options.capacity_bytes, options.paths.size()), extent_bytes);
}

Volumes open_volumes(const StoreOptions& options) {
  const uint64_t share_bytes = capacity_share(options, options.extent_bytes);
  Volumes volumes;
  for (const std::filesystem::path& path : options.paths) {
    auto volume = std::make_unique<Volume>(path, share_bytes, options);
    for (const auto& earlier : volumes) {
      if (earlier->id() != volume->id()) continue;
      decline("{} and {} are the same store; name it once", earlier->device().name(),
              path.string());
    }
    volume->lock(options.warn);
    volumes.push_back(std::move(volume));
  }
  return volumes;
}

}  // namespace wagner::fs

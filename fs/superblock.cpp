#include "fs/superblock.hpp"

#include <algorithm>
#include <random>

#include "fs/commit.hpp"
#include "fs/fail.hpp"
#include "fs/signature.hpp"

namespace wagner::fs {
namespace {

constexpr std::string_view superblock_magic = "WAGNERFS";
constexpr Device::Range superblocks_range = {0, superblocks_bytes};

bool makes_sense(const Superblock& block) {
  if (block.size_bytes <= superblocks_bytes || block.size_bytes > max_device_bytes) return false;
  if (!block.is_claimed()) return block.started_slots.empty() && !block.is_temporary;
  return block.slots <= max_slots && block.owner.size() <= max_owner_bytes &&
         block.area_bytes >= commit_area_bytes(0) && block.area_bytes % page_bytes == 0 &&
         block.area_bytes < block.size_bytes && block.slice(0).capacity_bytes() != 0 &&
         (block.started_slots.empty() || *block.started_slots.rbegin() < block.slots);
}

}  // namespace

uint64_t commit_area_bytes(uint64_t capacity_bytes) {
  // A file of one page takes 40 bytes, the most for its size. Large stores have large extents,
  // and do not pay for that case.
  const uint64_t pages = capacity_bytes / page_bytes;
  const uint64_t table_bytes = std::min(40 * pages, (uint64_t{16} << 20) + 4 * pages);
  return page_bytes + max_record_bytes + round_up(table_bytes, page_bytes);
}

Slice Superblock::slice(uint32_t slot) const {
  const uint64_t bytes = round_down((size_bytes - superblocks_bytes) / slots, page_bytes);
  return {superblocks_bytes + slot * bytes, bytes, area_bytes};
}

void Superblock::divide(uint32_t slot_count) {
  slots = slot_count;
  area_bytes = commit_area_bytes(slice(0).bytes);
}

void Superblock::drop_claim() {
  *this = {.id = id, .size_bytes = size_bytes};
}

Superblock new_superblock(uint64_t size_bytes) {
  std::random_device entropy;
  return {.id = std::uniform_int_distribution<uint64_t>()(entropy), .size_bytes = size_bytes};
}

Pages encode(const Superblock& superblock) {
  FieldWriter out;
  out.u32(superblock.version);
  out.u32(superblock.is_temporary ? 1 : 0);
  out.u64(superblock.id);
  out.u64(superblock.size_bytes);
  out.u64(superblock.area_bytes);
  out.u32(superblock.slots);
  out.text(superblock.owner);
  out.u32(superblock.started_slots.size());
  for (const uint32_t slot : superblock.started_slots) out.u32(slot);
  return out.frame(superblock_magic);
}

std::optional<Superblock> decode_superblock(std::span<const std::byte> page) {
  FieldReader in(page, superblock_magic);
  Superblock block;
  block.version = in.u32();
  if (in.good() && block.version != format_version) return block;
  block.is_temporary = in.u32() != 0;
  block.id = in.u64();
  block.size_bytes = in.u64();
  block.area_bytes = in.u64();
  block.slots = in.u32();
  block.owner = in.text();
  for (uint32_t left = in.u32(); left > 0 && in.good(); --left) {
    block.started_slots.insert(in.u32());
  }
  if (!in.good() || !makes_sense(block)) return std::nullopt;
  return block;
}

SuperblockCopies read_superblock_copies(const Device& device) {
  if (device.size_bytes() < superblocks_bytes) return {};
  const Pages pages(superblocks_bytes);
  device.read(pages.span(), 0);
  return {decode_superblock(pages.span().first(page_bytes)),
          decode_superblock(pages.span().last(page_bytes))};
}

Superblock choose_superblock(const SuperblockCopies& copies, const Device& device) {
  // What was made here since may have spared a copy. ZFS and some kinds of RAID spare both.
  if (!copies.first || !copies.second || !copies.first->is_temporary) {
    const std::string signatures = find_signatures(device);
    if (!signatures.empty()) {
      decline("{} is not a store: it holds {}. `wagner store format --force` would erase that",
              device.name(), signatures);
    }
  }
  return first_intact(copies, device);
}

Superblock first_intact(const SuperblockCopies& copies, const Device& device) {
  if (!copies.first && !copies.second) {
    decline(
        "{0} is not a store, or both its superblocks are damaged. "
        "`wagner store format {0}` erases it and makes it one",
        device.name());
  }
  const Superblock& block = copies.first ? *copies.first : *copies.second;
  if (block.version != format_version) {
    decline(
        "{} is a store of format version {}, and this program reads version {}. "
        "Use the program that made it, or erase it with `wagner store format --force`",
        device.name(), block.version, format_version);
  }
  return block;
}

void write_superblock(const Device& device, const Superblock& superblock) {
  const Pages page = encode(superblock);
  const uint64_t start = read_superblock_copies(device).second ? 0 : page_bytes;
  for (const uint64_t offset : {start, page_bytes - start}) {
    device.write(page.span(), offset);
    device.sync();
  }
}

SuperblockLock::SuperblockLock(const Device& device) : device_(device) {
  if (device.lock(superblocks_range, std::chrono::minutes(1)) == Device::Lock::busy) {
    decline("{} has been locked by another process for a minute", device.name());
  }
}

SuperblockLock::~SuperblockLock() {
  device_.unlock(superblocks_range);
}

bool lock_slots(const Device& device, Device::Range range) {
  // A killed process keeps its locks until the kernel has finished its last writes.
  const Device::Lock result = device.lock(range, std::chrono::seconds(3));
  if (result == Device::Lock::busy) {
    decline("{} is in use by another process; wait for it to end, or stop it", device.name());
  }
  return result == Device::Lock::taken;
}

}  // namespace wagner::fs

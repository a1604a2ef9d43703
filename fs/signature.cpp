#include "fs/signature.hpp"

#include <blkid.h>

#include <memory>
#include <set>

#include "fs/fail.hpp"

namespace wagner::fs {
namespace {

using Probe = std::unique_ptr<blkid_struct_probe, decltype(&blkid_free_probe)>;

Probe start_probe(const Device& device) {
  Probe probe(blkid_new_probe(), blkid_free_probe);
  if (!probe || blkid_probe_set_device(probe.get(), device.descriptor(), 0, 0) != 0) {
    fail(Error::Kind::io, "cannot search {} for signatures", device.name());
  }
  blkid_probe_enable_superblocks(probe.get(), 1);
  blkid_probe_set_superblocks_flags(probe.get(),
                                    BLKID_SUBLKS_TYPE | BLKID_SUBLKS_MAGIC | BLKID_SUBLKS_BADCSUM);
  blkid_probe_enable_partitions(probe.get(), 1);
  blkid_probe_set_partitions_flags(probe.get(), BLKID_PARTS_MAGIC);
  return probe;
}

bool find_next_signature(const Probe& probe, const Device& device) {
  const int result = blkid_do_probe(probe.get());
  if (result < 0) fail(Error::Kind::io, "cannot search {} for signatures", device.name());
  return result == 0;
}

}  // namespace

std::string find_signatures(const Device& device) {
  const Device buffered(device.path(), Device::Access::read);  // libblkid reads unaligned
  const Probe probe = start_probe(buffered);
  std::set<std::string> names;
  while (find_next_signature(probe, device)) {
    const char* name = nullptr;
    if (blkid_probe_lookup_value(probe.get(), "TYPE", &name, nullptr) == 0) names.insert(name);
    if (blkid_probe_lookup_value(probe.get(), "PTTYPE", &name, nullptr) == 0) {
      names.insert(std::string(name) + " partition table");
    }
  }
  buffered.drop_cached_pages();
  std::string joined;
  for (const std::string& name : names) joined += (joined.empty() ? "" : ", ") + name;
  return joined;
}

void wipe_signatures(const Device& device) {
  const Probe probe = start_probe(device);
  while (find_next_signature(probe, device)) {
    if (blkid_do_wipe(probe.get(), 0) != 0) {
      throw system_failure("erase a signature on", device.path(), errno);
    }
  }
}

}  // namespace wagner::fs

#include "attack/store_place.hpp"

#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "run/store_path.hpp"

namespace wagner {
namespace {

namespace files = std::filesystem;

// NFS, Lustre, GPFS, BeeGFS, Ceph and SMB show every host the same space.
bool is_shared_between_hosts(const struct statfs& volume) {
  constexpr std::array<uint32_t, 6> types{0x6969,     0x0bd00bd0, 0x47504653,
                                          0x19830326, 0x00c36400, 0xfe534d42};
  return std::ranges::count(types, static_cast<uint32_t>(volume.f_type)) > 0;
}

struct Target {
  files::path path;
  bool is_formatted = false;  // a device, or a file that `store format` made
  std::string space;          // ranks with the same name here share the room
  uint64_t free_bytes = 0;
  uint64_t own_bytes = 0;  // that this rank's file already takes
};

Target examine(const files::path& path, const World& world, const std::string& run_id) {
  files::path existing = files::absolute(path);
  struct stat status{};
  while (stat(existing.c_str(), &status) != 0 && existing.has_relative_path())
    existing = existing.parent_path();
  const bool exists = existing == files::absolute(path);
  if (!exists && (!S_ISDIR(status.st_mode) || existing == "/dev")) {
    refuse("--store {} does not exist and cannot be created; name a directory or a device",
           path.string());
  }
  struct statfs volume{};
  if (statfs(existing.c_str(), &volume) != 0)
    refuse("--store {}: {}", path.string(), std::strerror(errno));
  const std::string host = is_shared_between_hosts(volume) ? "" : world.host();
  if (!S_ISDIR(status.st_mode))
    return {path, true, fmt::format("{} {}", host, files::canonical(path).string())};
  Target target{path / store_file_name(run_id, world.rank()), false,
                fmt::format("{} {}", host,
                            host.empty() ? static_cast<uint64_t>(volume.f_blocks) : status.st_dev),
                volume.f_bavail * static_cast<uint64_t>(volume.f_bsize)};
  if (stat(target.path.c_str(), &status) == 0) target.own_bytes = status.st_size;
  return target;
}

}  // namespace

StorePlace find_store_place(const World& world, const StoreChoice& request,
                            const files::path& fallback, const std::string& run_id,
                            bool is_resume) {
  std::vector<Target> targets;
  world.together([&] {
    for (const std::string& path : request.paths)
      targets.push_back(examine(expand_store_path(path, world), world, run_id));
    if (targets.empty()) targets.push_back(examine(fallback, world, run_id));
    if (std::ranges::any_of(targets, [&](const Target& target) {
          return target.is_formatted != targets[0].is_formatted;
        })) {
      refuse("--store names both directories and devices; stripe over one kind");
    }
  });
  StorePlace place{.options = {.owner = run_id}};
  uint64_t room = UINT64_MAX;  // stripes are equal, so the smallest target limits them all
  for (const Target& target : targets) {
    const std::vector<std::string> spaces = world.all_gather(target.space);
    const auto sharing = static_cast<int>(std::ranges::count(spaces, target.space));
    const auto stripes_here = std::ranges::count(targets, target.space, &Target::space);
    place.options.paths.push_back(target.path);
    world.together([&] {
      if (!target.is_formatted) {
        const uint64_t share = target.free_bytes / sharing / stripes_here;
        room =
            std::min(room, target.own_bytes +
                               (request.capacity_bytes || is_resume ? share / 20 * 19 : share / 2));
        place.directories.push_back(target.path.parent_path());
        return;
      }
      place.options.slots = sharing;
      place.options.slot =
          static_cast<int>(std::count(spaces.begin(), spaces.begin() + world.rank(), target.space));
      try {
        room = std::min(room, fs::formatted_capacity_bytes(target.path, sharing));
      } catch (const fs::Error& error) {
        refuse("{}", error.what());
      }
    });
  }
  const uint64_t least_room = world.min(room * targets.size());
  if (least_room < request.capacity_bytes.value_or(UINT64_MAX) / world.ranks()) {
    const auto paths =
        world.all_gather(targets[0].is_formatted ? targets[0].path : targets[0].path.parent_path());
    const uint64_t rank =
        world.min(room * targets.size() == least_room ? world.rank() : world.ranks());
    place.tightest = fmt::format("{} of rank {}", paths[rank], rank);
  }
  place.capacity_bytes = world.min(
      std::min(room * targets.size(), request.capacity_bytes.value_or(UINT64_MAX) / world.ranks()));
  return place;
}

void create_store_directories(const World& world, const StorePlace& place) {
  world.together([&] {
    for (const files::path& directory : place.directories) {
      std::error_code error;
      files::create_directories(directory, error);
      if (error)
        refuse("cannot create {}: {}; give another --store", directory.string(), error.message());
    }
  });
}

}  // namespace wagner

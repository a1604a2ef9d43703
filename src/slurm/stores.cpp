#include "slurm/stores.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <cstring>

#include "base/descriptor.hpp"
#include "base/units.hpp"
#include "run/status.hpp"
#include "run/store_path.hpp"

namespace wagner::slurm {
namespace {

namespace files = std::filesystem;

// The target appears only when it is whole and durable.
void copy_store(const files::path& source, const files::path& target) {
  const files::path draft = target.string() + ".new";
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    const int cause = errno;
    unlink(draft.c_str());
    fault("cannot copy {} to {}: {}", source.string(), target.string(), std::strerror(cause));
  };
  files::create_directories(target.parent_path());
  const Descriptor from(open(source.c_str(), O_RDONLY | O_CLOEXEC));
  check(from.is_open());
  const Descriptor to(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  check(to.is_open());
  for (;;) {
    const ssize_t count = sendfile(to.get(), from.get(), nullptr, 64 * MiB);
    check(count >= 0 || errno == EINTR);
    if (count == 0) break;
    // Slurm counts the page cache against the job's memory.
    check(fdatasync(to.get()) == 0);
    for (const int file : {from.get(), to.get()}) posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  }
  check(rename(draft.c_str(), target.c_str()) == 0);
}

// A store says itself which lists it holds, so a run takes from old or mixed copies what is still
// of use, and builds the rest again.
struct Paths {
  Paths(const World& world, const StorePlaces& places, const std::string& run_id) {
    const std::string name = store_file_name(run_id, world.rank());
    world.together([&] { store = expand_store_path(places.scratch, world) / name; });
    folder = places.copies.value_or(places.run_directory) / ("stores-" + run_id);
    copy = folder / name;
  }

  files::path store;
  files::path folder;
  files::path copy;
};

bool all_ranks_have(const World& world, const files::path& path) {
  std::error_code unreadable;
  return !world.any(!files::exists(path, unreadable));
}

std::string run_id_in(const World& world, const files::path& directory) {
  return world.on_leader([&] { return read_status(directory).id; });
}

}  // namespace

std::string clear_stores(const World& world, const StorePlaces& places) {
  const std::string id = run_id_in(world, places.run_directory);
  if (id.empty()) return "";
  const Paths paths(world, places, id);
  const bool is_over = world.any(world.is_leader() && read_status(places.run_directory).is_over());
  const bool saves = places.copies && !is_over && all_ranks_have(world, paths.store);
  // The old copies go first, so that the shared directory needs room for only one set.
  world.together([&] {
    if (world.is_leader() && (is_over || saves)) files::remove_all(paths.folder);
  });
  if (saves) world.together([&] { copy_store(paths.store, paths.copy); });
  world.together([&] { files::remove(paths.store); });
  return saves ? fmt::format("Copied the stores to {}", paths.folder.string()) : "";
}

std::string restore_stores(const World& world, const StorePlaces& places) {
  const std::string id = run_id_in(world, places.run_directory);
  if (id.empty()) return "";
  const Paths paths(world, places, id);
  // Stores that a dead job has left are newer than any copy.
  if (all_ranks_have(world, paths.store) || !all_ranks_have(world, paths.copy)) return "";
  world.together([&] { copy_store(paths.copy, paths.store); });
  return fmt::format("Restored the stores from {}", paths.folder.string());
}

}  // namespace wagner::slurm

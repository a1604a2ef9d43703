#include "slurm/stores.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/units.hpp"
#include "run/checkpoint.hpp"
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

// The copies are worth something only with the checkpoint that describes them. It is written
// beside them last, and so also marks them as complete.
struct Paths {
  Paths(const World& world, const StorePlaces& places, const std::string& run_id) {
    const std::string name = store_file_name(run_id, world.rank());
    world.together([&] { store = expand_store_path(places.scratch, world) / name; });
    folder = places.copies.value_or(places.run_directory) / ("stores-" + run_id);
    copy = folder / name;
    seal = folder / "checkpoint";
  }

  files::path store;
  files::path folder;
  files::path copy;
  files::path seal;
};

std::string checkpoint_at(const files::path& path) {
  std::vector<std::string> warnings;
  return read_checkpoint(path, warnings).value_or("");
}

double seconds_worked(const std::string& checkpoint) {
  return checkpoint.empty() ? 0 : Json::parse(checkpoint).at("seconds").get<double>();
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
  const bool saves = places.copies && !is_over && !world.any(!files::exists(paths.store));
  if (is_over || saves) {
    world.together([&] {
      if (world.is_leader()) files::remove_all(paths.folder);
    });
  }
  if (saves) {
    world.together([&] { copy_store(paths.store, paths.copy); });
    world.on_leader([&] {
      const std::string checkpoint = checkpoint_at(places.run_directory / "checkpoint");
      if (!checkpoint.empty()) write_checkpoint(paths.seal, checkpoint);
      return "";
    });
  }
  world.together([&] { files::remove(paths.store); });
  return saves ? fmt::format("Copied the stores to {}", paths.folder.string()) : "";
}

std::string restore_stores(const World& world, const StorePlaces& places) {
  const std::string id = run_id_in(world, places.run_directory);
  if (id.empty()) return "";
  const Paths paths(world, places, id);
  // A job that died has left them, and they are newer than any copy.
  if (!world.any(!files::exists(paths.store))) return "";
  const std::string sealed = world.on_leader([&] { return checkpoint_at(paths.seal); });
  const auto copy_of_further_rank = paths.folder / store_file_name(id, world.ranks());
  if (sealed.empty() ||
      world.any(!files::exists(paths.copy) || files::exists(copy_of_further_rank)))
    return "";

  // After a job died, the run either goes back to the copies or builds its lists again, which
  // takes no longer than all the work that the copies hold.
  const auto path = places.run_directory / "checkpoint";
  const std::string latest = world.on_leader([&] { return checkpoint_at(path); });
  const double lost_seconds = seconds_worked(latest) - seconds_worked(sealed);
  if (lost_seconds > seconds_worked(sealed)) return "The copies of the stores are too old to help";
  world.together([&] { copy_store(paths.copy, paths.store); });
  if (latest == sealed) return fmt::format("Restored the stores from {}", paths.folder.string());
  world.on_leader([&] {
    write_checkpoint(path, sealed);
    return "";
  });
  return fmt::format("Restored the stores from {}; {} of work since then is repeated",
                     paths.folder.string(), format_seconds(std::max(lost_seconds, 0.0)));
}

}  // namespace wagner::slurm

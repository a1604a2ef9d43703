#include "run/status.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <nlohmann/json.hpp>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "comm/world.hpp"
#include "run/stop.hpp"

namespace wagner {
namespace {

// A live run rewrites its status every ten seconds. The rest allows for caches and clock skew.
constexpr double silent_seconds = 120;

// The lock answers at once on the run's own machine. Cluster file systems may keep locks for each
// machine, or have none, so elsewhere a fresh status counts too.
bool shows_life(const std::filesystem::path& directory, const RunStatus& status) {
  const Descriptor lock(open((directory / "lock").c_str(), O_RDONLY | O_CLOEXEC));
  const bool is_free = lock.is_open() && flock(lock.get(), LOCK_SH | LOCK_NB) == 0;
  if (!is_free && errno == EWOULDBLOCK) return true;
  if (is_free && status.host == World().host()) return false;
  return status.state == "running" &&
         std::difftime(std::time(nullptr), status.updated) < silent_seconds;
}

// JSON has no infinity, and writes null for it.
double figure(const Table& note, const std::string& key) {
  const Json value = note.json().value(key, Json(0));
  return value.is_number() ? value.get<double>() : INFINITY;
}

}  // namespace

std::optional<Table> read_note(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  Json content = Json::parse(read_file(path, 16 * MiB), nullptr, false);
  if (!content.is_object()) return std::nullopt;
  Table note(std::move(content), {path.string(), path.parent_path(), {}});
  if (note.integer("version", 1, INT32_MAX) > 1) {
    note.refuse_key("version", "is from a later release of wagner; use that one");
  }
  return note;
}

RunStatus read_status(const std::filesystem::path& directory) {
  RunStatus status;
  if (std::filesystem::exists(directory / "config.toml")) {
    const Table run = read_toml(directory / "config.toml").table("run");
    if (run.has("id")) {
      status.command = run.text("command");
      status.id = run.text("id");
      status.seed = run.integer("seed", 0, INT64_MAX);
      status.state = "running";
    }
  }
  if (const auto note = read_note(directory / "status.json"); note && status.has_begun()) {
    status.state = note->text("state");
    status.host = note->text("host");
    status.updated = note->integer("updated", 0, INT64_MAX);
    status.progress = {.step = note->text("step"),
                       .step_fraction = figure(*note, "step_fraction"),
                       .rate = figure(*note, "rate"),
                       .rate_unit = note->text("rate_unit"),
                       .rounds_done = note->json().value("rounds_done", uint64_t{0}),
                       .chance = figure(*note, "chance"),
                       .seconds_left = figure(*note, "seconds_left"),
                       .seconds = figure(*note, "seconds")};
  }
  status.is_alive = status.has_begun() && shows_life(directory, status);
  if (status.state == "running" && !status.is_alive) status.state = "killed";
  if (!status.is_finished() && is_cancelled(directory)) status.state = "cancelled";
  return status;
}

}  // namespace wagner

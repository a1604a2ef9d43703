#include "slurm/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "comm/world.hpp"

namespace wagner::slurm {
namespace {

// A line break would end an #SBATCH line and begin a command.
std::vector<std::string> read_lines(const Table& table, const std::string& key) {
  if (!table.has(key)) return {};
  std::vector<std::string> lines;
  for (const auto& text : table.texts(key)) {
    if (std::ranges::any_of(text, [](uint8_t letter) { return letter < ' '; })) {
      table.refuse_key(key, "holds a line break or a control character; remove it");
    }
    if (!trim(text).empty()) lines.emplace_back(trim(text));
  }
  return lines;
}

std::vector<std::string> read_flags(const Table& table) {
  std::vector<std::string> flags;
  for (const std::string key : {"partition", "account", "qos"}) {
    const auto names = read_lines(table, key);
    if (!names.empty()) flags.push_back(fmt::format("--{}={}", key, fmt::join(names, ",")));
  }
  for (std::string flag : read_lines(table, "sbatch_flags")) {
    if (!flag.starts_with("--")) {
      table.refuse_key("sbatch_flags", fmt::format("holds '{}'; give each option whole and by its "
                                                   "long name, such as \"--constraint=ssd\"",
                                                   excerpt(flag)));
    }
    if (const size_t gap = flag.find_first_of("= "); gap != std::string::npos) {
      flag = fmt::format("{}={}", flag.substr(0, gap), trim(flag.substr(gap + 1)));
    }
    flags.push_back(flag);
  }
  return flags;
}

// Plain srun may start separate worlds, and leaves ranks hanging when one dies.
std::vector<std::string> read_launcher(const Table& table) {
  std::vector<std::string> words = read_lines(table, "launcher");
  if (words.empty()) {
    const bool is_open_mpi = World::library_version().starts_with("Open MPI");
    return {"srun", is_open_mpi ? "--mpi=pmix" : "--mpi=pmi2", "--kill-on-bad-exit"};
  }
  if (table.json().at("launcher").is_array()) return words;
  const std::string line = std::exchange(words, {}).front();
  for (const auto word : split(line, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// Slurm reads a bare number as minutes and wagner as seconds, so neither is guessed.
double read_wall_limit(const Table& table) {
  const Json& value = table.json().at("wall_limit");
  if (value.is_number() || parse_unsigned(trim(table.text("wall_limit")))) {
    table.refuse_key("wall_limit", "needs a unit, as in \"30m\", \"12h\" or \"2-00:00:00\"");
  }
  const double seconds = table.seconds("wall_limit");
  if (seconds < 60 || seconds > 365 * 86400.0) {
    table.refuse_key("wall_limit", "must be from a minute to a year");
  }
  return seconds;
}

std::optional<KeepLists> read_keep_lists(const Table& table) {
  const std::string choice = table.choice("keep_lists", {"auto", "in-place", "copy", "rebuild"});
  if (choice == "auto") return std::nullopt;
  if (choice == "in-place") return KeepLists::in_place;
  return choice == "copy" ? KeepLists::copy : KeepLists::rebuild;
}

}  // namespace

bool Settings::scratch_is_device() const {
  return scratch && scratch->starts_with("/dev/") && !scratch->starts_with("/dev/shm");
}

Settings read_settings(const Table& table) {
  table.allow_only({"partition", "account", "qos", "wall_limit", "stop_margin", "sbatch_flags",
                    "modules", "setup", "launcher", "program", "scratch", "keep_lists",
                    "checkpoint_dir", "checkpoint_speed"});
  Settings settings{.sbatch_flags = read_flags(table),
                    .modules = read_lines(table, "modules"),
                    .launcher = read_launcher(table)};
  if (table.has("wall_limit")) settings.wall_limit_seconds = read_wall_limit(table);
  if (table.has("stop_margin")) settings.stop_margin_seconds = table.seconds("stop_margin");
  if (table.has("setup")) settings.setup = table.texts("setup");
  settings.program =
      table.has("program") ? table.path("program") : std::filesystem::canonical("/proc/self/exe");
  if (table.has("scratch")) {
    // A placeholder may stand for the start of an absolute path.
    const std::string scratch = table.text("scratch");
    settings.scratch = scratch.starts_with("{env:") ? scratch : table.path("scratch").string();
  }
  if (table.has("keep_lists")) settings.keep_lists = read_keep_lists(table);
  if (table.has("checkpoint_dir")) settings.checkpoint_directory = table.path("checkpoint_dir");
  if (table.has("checkpoint_speed")) {
    const std::string speed = lower_case(table.text("checkpoint_speed"));
    const uint64_t bytes = parse_bytes(speed.substr(0, speed.rfind("/s"))).value_or(0);
    if (bytes == 0) table.refuse_key("checkpoint_speed", "must be a speed such as \"2 GB/s\"");
    settings.checkpoint_bytes_per_second = static_cast<double>(bytes);
  }
  if (settings.keep_lists == KeepLists::copy &&
      (!settings.scratch || settings.scratch_is_device())) {
    table.refuse_key("keep_lists", "can be \"copy\" only when slurm.scratch names a directory");
  }
  return settings;
}

}  // namespace wagner::slurm

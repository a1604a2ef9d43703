// A run as others see it, from its directory alone.
#pragma once

#include <ctime>
#include <filesystem>
#include <optional>
#include <string>

#include "base/table.hpp"
#include "run/progress.hpp"

namespace wagner {

struct RunStatus {
  std::string command;
  std::string id;
  uint64_t seed = 0;
  // running, stopped, solved, exhausted, failed, killed or cancelled; "new" before it has begun
  std::string state = "new";
  bool is_alive = false;
  std::string host;
  std::time_t updated = 0;
  ProgressState progress;

  bool has_begun() const { return !id.empty(); }
  bool is_finished() const { return state == "solved" || state == "exhausted"; }
  // Nothing will resume it.
  bool is_over() const { return is_finished() || state == "cancelled"; }
};

RunStatus read_status(const std::filesystem::path& directory);

// A small JSON object that wagner wrote, with a "version" of 1. Nothing if it is missing or torn.
std::optional<Table> read_note(const std::filesystem::path& path);

}  // namespace wagner

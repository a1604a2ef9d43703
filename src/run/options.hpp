// What a user can ask of any long run, beside its configuration.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wagner {

struct RunOptions {
  std::optional<std::filesystem::path> directory;
  std::optional<uint64_t> seed;
  std::optional<int> threads;            // for each rank
  std::optional<uint64_t> memory_bytes;  // for each machine
  std::optional<double> time_limit_seconds;
  bool quiet = false;
  std::vector<std::string> command_line;
};

}  // namespace wagner

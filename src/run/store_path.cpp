#include "run/store_path.hpp"

#include <cstdlib>

#include "base/text.hpp"

namespace wagner {
namespace {

std::string placeholder_value(const std::string& name, const World& world) {
  if (name == "rank") return std::to_string(world.rank());
  if (name == "host") return world.host();
  if (name != "job" && !name.starts_with("env:")) {
    refuse("--store: {{{}}} is not known; use {{rank}}, {{host}}, {{job}} or {{env:NAME}}",
           excerpt(name));
  }
  const std::string variable = name == "job" ? "SLURM_JOB_ID" : name.substr(4);
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr || *value == '\0') {
    refuse("--store: {{{}}} needs the variable {}, which is not set on {}", name, variable,
           world.host());
  }
  return value;
}

}  // namespace

std::filesystem::path expand_store_path(const std::string& pattern, const World& world) {
  std::string path;
  size_t done = 0;
  for (size_t open = pattern.find('{'); open != std::string::npos; open = pattern.find('{', done)) {
    const size_t close = pattern.find('}', open);
    if (close == std::string::npos) break;
    path += pattern.substr(done, open - done);
    path += placeholder_value(pattern.substr(open + 1, close - open - 1), world);
    done = close + 1;
  }
  return path + pattern.substr(done);
}

std::string store_file_name(const std::string& run_id, int rank) {
  return fmt::format("wagner-{}-{}.store", run_id, rank);
}

}  // namespace wagner

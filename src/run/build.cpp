#include "run/build.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/vector_target.hpp"
#include "comm/world.hpp"
#include "run/resources.hpp"

namespace wagner {

// Defined in a file that cmake/Commit.cmake writes at every build.
extern const char* const source_commit;

namespace {

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return std::string(trim(split(line, ':').back()));
  }
  return "unknown";
}

}  // namespace

Build this_build() {
  return {WAGNER_VERSION, source_commit, WAGNER_COMPILER, World::library_version(),
          vector_target()};
}

Json describe_machine() {
  utsname system{};
  uname(&system);
  return {{"host", system.nodename},
          {"processor", processor_name()},
          {"cores", usable_cores()},
          {"memory_bytes", usable_memory_bytes()},
          {"kernel", system.release}};
}

}  // namespace wagner

#include "cli/version.hpp"

#include <fmt/core.h>

#include "base/vector_target.hpp"
#include "comm/world.hpp"

namespace wagner::cli {

std::string version_text() {
  return fmt::format("wagner {}\nMPI: {}\nvectors: {}", WAGNER_VERSION, World::library_version(),
                     vector_target());
}

}  // namespace wagner::cli

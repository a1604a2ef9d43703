#include "cli/version.hpp"

#include <fmt/core.h>

#include "run/build.hpp"

namespace wagner::cli {

std::string version_text() {
  const Build build = this_build();
  return fmt::format("wagner {}\ncommit: {}\ncompiler: {}\nMPI: {}\nvectors: {}", build.version,
                     build.commit, build.compiler, build.mpi, build.vectors);
}

}  // namespace wagner::cli

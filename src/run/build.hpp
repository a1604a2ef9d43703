// Which program this is, and what it runs on.
#pragma once

#include <string>

#include "base/json.hpp"

namespace wagner {

struct Build {
  std::string version;
  std::string commit;  // "unknown" outside a git checkout
  std::string compiler;
  std::string mpi;
  std::string vectors;
};

Build this_build();

// The host, processor, cores, memory and kernel of this machine.
Json describe_machine();

}  // namespace wagner

// Which of the vector kernels run. Highway dispatches to them.
#pragma once

#include <string>
#include <vector>

namespace wagner {

// Allows no target wider than "portable", "avx2" or "avx512". "auto" lifts the limit.
void limit_vector_target(const std::string& name);

// The target in use.
std::string vector_target();

// The targets that this processor can run, narrowest first.
std::vector<std::string> available_vector_targets();

}  // namespace wagner

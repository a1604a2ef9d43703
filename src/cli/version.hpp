#pragma once

#include <string>

namespace wagner::cli {

std::string version_text();

}  // namespace wagner::cli

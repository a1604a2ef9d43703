// Where a rank's store lies.
#pragma once

#include <filesystem>
#include <string>

#include "comm/world.hpp"

namespace wagner {

// Expands {rank}, {host}, {job} and {env:NAME} in the value of --store.
std::filesystem::path expand_store_path(const std::string& pattern, const World& world);

// The name of a rank's file, when the store is a directory.
std::string store_file_name(const std::string& run_id, int rank);

}  // namespace wagner

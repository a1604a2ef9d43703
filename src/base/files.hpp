// Whole files, read and written at once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace wagner {

// Refuses a file that is missing or longer than `limit_bytes`.
std::string read_file(const std::filesystem::path& path, uint64_t limit_bytes);
// The same, straight after an attempt to open it.
std::string read_file(const Descriptor& file, const std::filesystem::path& path,
                      uint64_t limit_bytes);

enum class Durability { process_crash, power_loss };

// A sync waits for all that the disk has cached, a store's lists included. Work is therefore left
// open to a power cut for this long.
constexpr double sync_pause_seconds = 60;

// A reader, or a crash of the given kind, sees the old content or the new, never a mix.
void replace_file(const std::filesystem::path& path, std::string_view content,
                  Durability durability = Durability::power_loss);

}  // namespace wagner

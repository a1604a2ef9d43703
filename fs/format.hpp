// Makes a device or a file into a free store.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace wagner::fs {

struct FormatOptions {
  // A file is created or resized to this. Of a block device, only this much is used.
  std::optional<uint64_t> size_bytes;
  // Erases other data and unfinished runs. What is mounted or in use is refused all the same.
  bool force = false;
};

// A refusal changes nothing.
void format(const std::filesystem::path& path, const FormatOptions& options);

}  // namespace wagner::fs

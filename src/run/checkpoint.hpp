// A small JSON document that outlives any crash, with a spare copy of the last one that was synced.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace wagner {

// The file is a line "wagner-checkpoint <version> <XXH3 of the rest, in hex>" and the document.
void write_checkpoint(const std::filesystem::path& path, const std::string& document,
                      Durability durability = Durability::power_loss);

// The newest intact document. Damaged files are named in `warnings`.
std::optional<std::string> read_checkpoint(const std::filesystem::path& path,
                                           std::vector<std::string>& warnings);

// The document in a file's content, if it is intact. Refuses one from a later release.
std::optional<std::string> unseal_checkpoint(std::string_view content);

}  // namespace wagner

#include "run/checkpoint.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

constexpr uint64_t checkpoint_version = 1;

// The version seeds the checksum, so a flipped version digit reads as damage.
std::string seal_line(uint64_t version, std::string_view document) {
  return fmt::format("wagner-checkpoint {} {:016x}", version,
                     XXH3_64bits_withSeed(document.data(), document.size(), version));
}

std::filesystem::path spare_of(const std::filesystem::path& path) {
  return path.string() + ".spare";
}

std::optional<std::string> read_if_present(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() && errno == ENOENT) return std::nullopt;
  return read_file(file, path, GiB);
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const std::string& document,
                      Durability durability) {
  const std::string content = seal_line(checkpoint_version, document) + "\n" + document;
  replace_file(path, content, durability);
  if (durability == Durability::power_loss) replace_file(spare_of(path), content);
}

std::optional<std::string> unseal_checkpoint(std::string_view content) {
  const size_t line_end = content.find('\n');
  if (line_end == std::string_view::npos) return std::nullopt;
  const std::string_view line = content.substr(0, line_end);
  const std::string_view document = content.substr(line_end + 1);
  const auto fields = split(line, ' ');
  const auto version = fields.size() == 3 ? parse_unsigned(fields[1]) : std::nullopt;
  if (!version || line != seal_line(*version, document)) return std::nullopt;
  if (*version > checkpoint_version) {
    refuse("the checkpoint has version {}; resume it with a later release of wagner", *version);
  }
  return std::string(document);
}

std::optional<std::string> read_checkpoint(const std::filesystem::path& path,
                                           std::vector<std::string>& warnings) {
  for (const auto& candidate : {path, spare_of(path)}) {
    const auto content = read_if_present(candidate);
    if (!content) continue;
    if (auto document = unseal_checkpoint(*content)) return document;
    warnings.push_back(fmt::format("{} is damaged; the work that only it recorded is repeated",
                                   candidate.string()));
  }
  return std::nullopt;
}

}  // namespace wagner

#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/units.hpp"

namespace wagner {

std::string read_file(const std::filesystem::path& path, uint64_t limit_bytes) {
  return read_file(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), path, limit_bytes);
}

std::string read_file(const Descriptor& file, const std::filesystem::path& path,
                      uint64_t limit_bytes) {
  std::string content;
  std::array<char, 16 * KiB> buffer;
  for (;;) {
    const ssize_t count = file.is_open() ? read(file.get(), buffer.data(), buffer.size()) : -1;
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) refuse("cannot read {}: {}", path.string(), std::strerror(errno));
    content.append(buffer.data(), count);
    if (content.size() > limit_bytes) {
      refuse("{} is longer than the limit of {} for this kind of file; check the path",
             path.string(), format_bytes(limit_bytes));
    }
  }
}

void replace_file(const std::filesystem::path& path, std::string_view content,
                  Durability durability) {
  const std::string draft = path.string() + ".new";
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    const int cause = errno;
    unlink(draft.c_str());
    fault("cannot write {}: {}", path.string(), std::strerror(cause));
  };
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  check(file.is_open());
  while (!content.empty()) {
    const ssize_t count = write(file.get(), content.data(), content.size());
    check(count >= 0 || errno == EINTR);
    if (count > 0) content.remove_prefix(count);
  }
  if (durability == Durability::power_loss) check(fsync(file.get()) == 0);
  check(rename(draft.c_str(), path.c_str()) == 0);
  if (durability == Durability::power_loss) {
    const auto parent = std::filesystem::absolute(path).parent_path();
    const Descriptor directory(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // Some network file systems cannot sync a directory; their rename is durable already.
    if (directory.is_open()) fsync(directory.get());
  }
}

}  // namespace wagner

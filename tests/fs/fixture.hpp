// What the tests of the store share.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/units.hpp"
#include "fs/bytes.hpp"
#include "fs/format.hpp"
#include "fs/inspect.hpp"
#include "fs/store.hpp"
#include "fs/superblock.hpp"
#include "support/checks.hpp"
#include "support/scratch.hpp"

namespace wagner::fs {

using test::Switch;

// The plain reference for a store.
using Contents = std::map<FileId, std::string>;

inline std::string random_text(Random& random, uint64_t bytes) {
  std::string text(round_up(bytes, 8), '\0');
  for (uint64_t offset = 0; offset < bytes; offset += 8) {
    const uint64_t word = random.next();
    std::memcpy(&text[offset], &word, 8);
  }
  text.resize(bytes);
  return text;
}

inline void append_text(Store& store, FileId file, const std::string& text) {
  store.append(file, std::as_bytes(std::span(text)));
}

inline std::string read_text(Store& store, FileId file) {
  const Pages buffer(store.read_buffer_bytes(file));
  store.read(file, buffer.span()).wait();
  const auto* text = reinterpret_cast<const char*>(buffer.data());
  return {text, text + store.size(file)};
}

inline Contents read_all(Store& store) {
  Contents contents;
  for (const FileId file : store.files()) contents[file] = read_text(store, file);
  return contents;
}

inline StoreOptions small_options(std::vector<std::filesystem::path> paths) {
  return {.paths = std::move(paths),
          .capacity_bytes = MiB,
          .extent_bytes = 16 * KiB,
          .block_bytes = 8 * KiB,
          .queue_bytes = 64 * KiB,
          .owner = "run-1"};
}

inline std::string load_image(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

inline void patch(const std::filesystem::path& path, uint64_t offset, std::string_view bytes) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(static_cast<std::streamoff>(offset)) << bytes;
}

inline void flip_bit(const std::filesystem::path& path, uint64_t bit) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  const auto offset = static_cast<std::streamoff>(bit / 8);
  const int byte = file.seekg(offset).get();
  file.seekp(offset).put(static_cast<char>(byte ^ 1 << bit % 8));
}

// For tests that open a store thousands of times, and would wait for a disk's syncs.
inline test::Scratch scratch_in_memory() {
  if (access("/dev/shm", W_OK) != 0) return {};
  const Switch place("TMPDIR", "/dev/shm");
  return {};
}

inline std::filesystem::path make_formatted(const std::filesystem::path& path,
                                            uint64_t bytes = 4 * MiB) {
  format(path, {.size_bytes = bytes});
  return std::filesystem::canonical(path);
}

// Where the first slot lies.
inline Slice first_slice(const std::filesystem::path& path) {
  return read_superblock_copies(Device(path, Device::Access::read)).first->slice(0);
}

// "kind: message" for what an operation throws.
template <typename Operation>
std::string failure_of(Operation operation) {
  try {
    operation();
  } catch (const Error& error) {
    const std::vector<std::string> kinds = {"refused", "full", "io", "corrupt"};
    return kinds[static_cast<int>(error.kind())] + ": " + error.what();
  }
  return "no failure";
}

inline std::string failure_to_open(const StoreOptions& options) {
  return failure_of([&] { const Store store(options); });
}

}  // namespace wagner::fs

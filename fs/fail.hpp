// How this library words its errors and warnings.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <system_error>
#include <utility>

#include "fs/error.hpp"

namespace wagner::fs {

using Warn = std::function<void(const std::string&)>;

template <typename... Args>
[[noreturn]] void fail(Error::Kind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(kind, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void decline(fmt::format_string<Args...> message, Args&&... args) {
  fail(Error::Kind::refused, message, std::forward<Args>(args)...);
}

inline std::string cause(int code) {
  return code == ENODATA ? "it ends early" : std::generic_category().message(code);
}

// "cannot <action> <path>: <cause>", of the kind that suits the errno value.
inline Error system_failure(const char* action, const std::filesystem::path& path, int code) {
  Error::Kind kind = Error::Kind::io;
  for (const int full : {ENOSPC, EDQUOT, EFBIG}) {
    if (code == full) kind = Error::Kind::full;
  }
  for (const int refused : {ENOENT, ENOTDIR, EISDIR, EACCES, EPERM, ELOOP, ENAMETOOLONG, ETXTBSY}) {
    if (code == refused) kind = Error::Kind::refused;
  }
  return {kind, fmt::format("cannot {} {}: {}", action, path.string(), cause(code))};
}

inline std::string in_mib(uint64_t bytes) {
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

}  // namespace wagner::fs

// Errors that end a command. Each carries its exit status and a message for the user.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace wagner {

enum class ExitStatus { done = 0, negative = 1, bad_input = 2, machine_fault = 3, stopped = 75 };

class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

// The message names the file, line or key, and the remedy.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(ExitStatus::bad_input, fmt::format(message, std::forward<Args>(args)...));
}

// The message names the path and the cause.
template <typename... Args>
[[noreturn]] void fault(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(ExitStatus::machine_fault, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace wagner

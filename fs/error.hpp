#pragma once

#include <stdexcept>
#include <string>

namespace wagner::fs {

// The message names the path and the cause.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    refused,  // not a store, in use, too small, or somebody else's data: the user must act
    full,
    io,
    corrupt,
  };

  Error(Kind kind, const std::string& message) : runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace wagner::fs

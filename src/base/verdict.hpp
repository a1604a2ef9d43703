#pragma once

#include <string>
#include <utility>

namespace wagner {

// A verifier's answer.
struct Verdict {
  static Verdict proved(std::string statement) { return {true, std::move(statement)}; }
  static Verdict failed(std::string reason) { return {false, std::move(reason)}; }

  bool valid = false;
  // The statement proved, or the reason why the claim fails.
  std::string text;
};

}  // namespace wagner

// What tests of bad input share.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/stopwatch.hpp"

// The text must hold the fragment.
#define EXPECT_SAYS(text, fragment) EXPECT_PRED_FORMAT2(testing::IsSubstring, fragment, text)

namespace wagner::test {

// "<exit status>: <message>" for what an operation throws.
template <typename Operation>
std::string error_of(Operation operation) {
  try {
    operation();
  } catch (const Error& error) {
    return fmt::format("{}: {}", static_cast<int>(error.status()), error.what());
  }
  return "no error";
}

// Sets an environment variable while it lives.
class Switch {
 public:
  explicit Switch(const char* name, const char* value = "1") : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = earlier;
    setenv(name, value, 1);
  }
  Switch(const Switch&) = delete;
  Switch& operator=(const Switch&) = delete;
  ~Switch() { earlier_.empty() ? unsetenv(name_) : setenv(name_, earlier_.c_str(), 1); }

 private:
  const char* name_;
  std::string earlier_;
};

// Runs a trial for each seed from 0: `trials` of them, and more until WAGNER_FUZZ_SECONDS are over.
template <typename Trial>
void fuzz(uint64_t trials, Trial trial) {
  const char* setting = std::getenv("WAGNER_FUZZ_SECONDS");
  const double seconds = setting == nullptr ? 0 : std::strtod(setting, nullptr);
  const Stopwatch spent;
  uint64_t seed = 0;
  for (; (seed < trials || spent.seconds() < seconds) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    trial(random);
  }
  if (seconds > 0) fmt::print("{} trials\n", seed);
}

// One to three changes, of the kinds that upset parsers.
inline std::string mutate(std::string bytes, Random& random) {
  for (uint64_t changes = 1 + random.below(3); changes > 0 && !bytes.empty(); --changes) {
    const uint64_t at = random.below(bytes.size());
    const uint64_t length = 1 + random.below(12);
    const uint64_t kind = random.below(10);
    if (kind < 4) {
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
    } else if (kind < 7) {
      const uint64_t power = uint64_t{1} << random.below(64);
      const uint64_t word = std::array{power, power - 1, -power, random.below(4)}[random.below(4)];
      const uint64_t start = at / 4 * 4;
      std::memcpy(&bytes[start], &word, std::min(4 + 4 * random.below(2), bytes.size() - start));
    } else if (kind == 7) {
      bytes.erase(at, length);
    } else if (kind == 8) {
      bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
    } else {
      bytes.resize(at);
    }
  }
  return bytes;
}

}  // namespace wagner::test

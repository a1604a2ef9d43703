#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/vector_target.hpp"

namespace wagner::test {

// The base of tests that run once for each vector target of this processor.
class EveryTarget : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { limit_vector_target(GetParam()); }
  void TearDown() override { limit_vector_target("auto"); }

  std::vector<uint8_t> random_bytes(size_t count) {
    std::vector<uint8_t> bytes(count);
    for (uint8_t& byte : bytes) byte = random.next();
    return bytes;
  }

  Random random{1};
};

}  // namespace wagner::test

#define ON_EVERY_TARGET(suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(Targets, suite, testing::ValuesIn(available_vector_targets()), \
                           [](const auto& target) { return target.param; })

#include "dlog/forecast.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/toml.hpp"
#include "base/units.hpp"

namespace wagner::dlog::test {
namespace {

Forecast forecast_on_nodes(const std::string& name, uint64_t nodes) {
  const Config config = read_config(read_toml(WAGNER_SOURCE_DIR "/config/ecdlp/" + name + ".toml"));
  return forecast(config, {.nodes = nodes, .ranks = 2, .cores = 8, .memory_bytes = 64 * GiB});
}

TEST(Forecasts, DivideTheStepsAmongTheCores) {
  const Forecast secp = forecast_on_nodes("secp112r1", 10);
  // The paper expects 8.4e16 steps without negation.
  EXPECT_NEAR(secp.steps * std::sqrt(2) / 8.4e16, 1, 0.03);
  EXPECT_NEAR(secp.seconds * secp.steps_per_core_second * 80 / secp.steps, 1, 1e-9);
  EXPECT_LE(secp.node_memory_bytes, 64 * GiB);
}

TEST(Forecasts, SayWhenThePointsDoNotFit) {
  const Forecast small = forecast_on_nodes("ecc2k-130", 1);
  EXPECT_NEAR(std::log2(small.steps), 60.9, 0.05);
  EXPECT_NEAR(small.storage_bytes / GiB, 800, 80);
  EXPECT_NE(small.text.find("The table holds only"), std::string::npos) << small.text;
  EXPECT_EQ(forecast_on_nodes("ecc2k-130", 100).text.find("holds only"), std::string::npos);
}

}  // namespace
}  // namespace wagner::dlog::test

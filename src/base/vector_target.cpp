#include "base/vector_target.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "base/error.hpp"

namespace wagner {
namespace {

// Highway numbers wider targets with lower bits.
constexpr int64_t this_and_wider(int64_t target) {
  return target | (target - 1);
}

int64_t processor_targets() {
  static const int64_t targets = hwy::SupportedTargets();
  return targets;
}

int64_t disabled_targets = 0;

}  // namespace

std::vector<std::string> available_vector_targets() {
  std::vector<std::string> names{"portable"};
  if ((processor_targets() & HWY_AVX2) != 0) names.emplace_back("avx2");
  if ((processor_targets() & HWY_AVX3) != 0) names.emplace_back("avx512");
  return names;
}

void limit_vector_target(const std::string& name) {
  const int64_t supported = processor_targets();
  if (name == "portable") {
    disabled_targets = this_and_wider(HWY_AVX2);
  } else if (name == "avx2") {
    disabled_targets = this_and_wider(HWY_AVX3);
  } else if (name == "avx512" || name == "auto") {
    disabled_targets = 0;
  } else {
    refuse("unknown vector target '{}'; use auto, avx512, avx2 or portable", name);
  }
  hwy::DisableTargets(disabled_targets);
  hwy::GetChosenTarget().Update(supported & ~disabled_targets);
}

std::string vector_target() {
  const int64_t targets = processor_targets() & ~disabled_targets;
  if ((targets & HWY_AVX3) != 0) return "avx512";
  return (targets & HWY_AVX2) != 0 ? "avx2" : "portable";
}

}  // namespace wagner

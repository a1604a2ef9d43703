#include "curves/isa.hpp"

#include "base/vector_target.hpp"

#if defined(__x86_64__)
#define WAGNER_MAY_USE(feature) (vector_target() != "portable" && __builtin_cpu_supports(feature))
#else
#define WAGNER_MAY_USE(feature) false
#endif

namespace wagner::curves {

bool may_use_mulx() {
  return WAGNER_MAY_USE("bmi2") && WAGNER_MAY_USE("adx");
}

bool may_use_carryless() {
  return WAGNER_MAY_USE("pclmul");
}

bool may_use_wide_carryless() {
  return WAGNER_MAY_USE("vpclmulqdq");
}

}  // namespace wagner::curves

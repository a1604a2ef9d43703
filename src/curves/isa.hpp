// Instructions that Highway's targets do not reach. Each answer also heeds limit_vector_target().
#pragma once

namespace wagner::curves {

// BMI2 and ADX.
bool may_use_mulx();
// AVX2 and PCLMULQDQ.
bool may_use_carryless();
// Those, and VPCLMULQDQ.
bool may_use_wide_carryless();

}  // namespace wagner::curves

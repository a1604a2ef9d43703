#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#define WAGNER_UNROLL _Pragma("GCC unroll 32")

namespace wagner::curves {

// A field element on its way to or from a kernel, least significant word first.
using Words = std::array<uint64_t, 4>;

}  // namespace wagner::curves

// Published test vectors, which are kept beside the checkout and may be absent.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>

namespace wagner::test {

inline std::filesystem::path vector_file(const char* name) {
  return std::filesystem::path(WAGNER_SOURCE_DIR) / ".." / "shared" / "vectors" / name;
}

}  // namespace wagner::test

#define SKIP_WITHOUT_VECTORS(name)                                 \
  if (!std::filesystem::exists(wagner::test::vector_file(name))) { \
    std::cerr << "skipped: no vectors file " << (name) << '\n';    \
    GTEST_SKIP();                                                  \
  }

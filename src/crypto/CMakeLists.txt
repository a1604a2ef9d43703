wagner_library(crypto wagner_base PkgConfig::libgcrypt PkgConfig::mpfr PkgConfig::gmpxx PkgConfig::gmp)

# The digits of pi that the six variants need take seconds to compute, so the build embeds them.
add_executable(write_pi_stream write_pi_stream.main.cpp pi_digits.cpp)
target_include_directories(write_pi_stream PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(write_pi_stream PRIVATE PkgConfig::mpfr PkgConfig::gmp)
set_target_properties(write_pi_stream PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(stream ${CMAKE_CURRENT_BINARY_DIR}/pi_stream.bin)
add_custom_command(OUTPUT ${stream} COMMAND write_pi_stream ${stream} DEPENDS write_pi_stream
                   COMMENT "Computing pi" VERBATIM)
set_source_files_properties(pi_stream.cpp PROPERTIES
  OBJECT_DEPENDS ${stream} SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS WAGNER_PI_STREAM_FILE="${stream}")

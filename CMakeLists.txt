cmake_minimum_required(VERSION 3.22)
project(wagner VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Generalized birthday attacks on a workstation or a cluster")

option(WAGNER_TESTS "Build the tests (needs GoogleTest and RapidCheck)" OFF)
option(WAGNER_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder as one unit, which reads headers once")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# GCC 12 warns falsely about every "text" + std::string (its bug 105651).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

wagner_add_folders(fs src/*)
include(cmake/Install.cmake)
if(WAGNER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WAGNER_BENCHMARKS)
  wagner_add_folders(bench/*)
endif()

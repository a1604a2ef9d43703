cmake_minimum_required(VERSION 3.22)
project(subset_sum LANGUAGES C CXX)

if(NOT TARGET wagner::wagner)
  find_package(wagner REQUIRED)
endif()
add_executable(subset_sum subset_sum.cpp)
target_link_libraries(subset_sum PRIVATE wagner::wagner)

# A project outside wagner's build, which links the installed library.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
find_package(wagner REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE wagner::wagner)

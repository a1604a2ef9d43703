find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(wagner_test_support INTERFACE)
target_include_directories(wagner_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(wagner_test_support INTERFACE WAGNER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(wagner_test_support INTERFACE GTest::gtest_main rapidcheck)

wagner_add_folders(tests/*)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/subset-sum subset-sum)

add_executable(bench_dlog steps.main.cpp)
target_link_libraries(bench_dlog PRIVATE wagner_dlog)

wagner_folder_sources(sources)
add_executable(bench_multipliers multipliers.main.cpp ${sources})
target_include_directories(bench_multipliers PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(bench_multipliers PRIVATE wagner_curves)

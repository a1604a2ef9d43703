wagner_library(run wagner_base wagner_comm)
target_link_libraries(wagner_run PRIVATE PkgConfig::libxxhash HDF5::HDF5)

set(commit_file ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(wagner_commit BYPRODUCTS ${commit_file} VERBATIM COMMENT "Reading the commit"
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_file}
          -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake)
add_dependencies(wagner_run wagner_commit)
target_sources(wagner_run PRIVATE ${commit_file})
set_source_files_properties(${commit_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(wagner_run PRIVATE WAGNER_VERSION="${PROJECT_VERSION}"
  WAGNER_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
wagner_compile_quickly(wagner_run)

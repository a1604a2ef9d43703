# Adds every folder that matches a pattern and has a CMakeLists.txt.
function(wagner_add_folders)
  foreach(pattern ${ARGN})
    file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
    foreach(list ${lists})
      get_filename_component(folder ${list} DIRECTORY)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# Highway includes a *.simd.cpp once for each vector target, so it must stay a unit of its own.
function(wagner_folder_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "\\.main\\.cpp$")
  file(GLOB_RECURSE vectorized CONFIGURE_DEPENDS *.simd.cpp)
  set_source_files_properties(${vectorized} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The library wagner_<name>, from the current folder but for its *.main.cpp programs.
function(wagner_library name)
  wagner_folder_sources(sources)
  add_library(wagner_${name} STATIC ${sources})
  target_include_directories(wagner_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(wagner_${name} PUBLIC ${ARGN})
endfunction()

# For code that takes longer to optimize than it will ever run.
function(wagner_compile_quickly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# The GoogleTest program test_<name>, from the current folder.
function(wagner_test name)
  wagner_folder_sources(sources)
  add_executable(test_${name} ${sources})
  wagner_compile_quickly(test_${name})
  target_link_libraries(test_${name} PRIVATE wagner_test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

find_package(CLI11 REQUIRED)
wagner_folder_sources(sources)
add_executable(wagner ${sources})
target_link_libraries(wagner PRIVATE CLI11::CLI11)

# The program links every library of src/ and fs/.
file(GLOB lists ${PROJECT_SOURCE_DIR}/fs/CMakeLists.txt ${PROJECT_SOURCE_DIR}/src/*/CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  if(NOT name STREQUAL "cli")
    target_link_libraries(wagner PRIVATE wagner_${name})
  endif()
endforeach()

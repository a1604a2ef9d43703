# find_package(wagner) gives the target wagner::wagner. Its libraries are static, so the project
# that links them needs theirs too.
if(NOT CMAKE_C_COMPILER_LOADED)
  # FindHDF5 compiles C.
  enable_language(C)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wagnerTargets.cmake)

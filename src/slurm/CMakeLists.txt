wagner_library(slurm wagner_base wagner_comm wagner_run)

# The job scripts' bodies are embedded, so that the program needs no files beside it.
foreach(template run calibrate)
  set(path ${PROJECT_SOURCE_DIR}/jobs/templates/${template}.sh)
  file(READ ${path} text)
  # Their first lines serve ShellCheck.
  string(REGEX REPLACE "^(# shellcheck[^\n]*\n)+" "" ${template}_template "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
configure_file(templates.hpp.in embedded/slurm/templates.hpp @ONLY)
target_include_directories(wagner_slurm PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
wagner_compile_quickly(wagner_slurm)

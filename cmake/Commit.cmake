# Run with -P at every build. Writes the commit of SOURCE_DIR into OUTPUT, if it has changed.
cmake_minimum_required(VERSION 3.22)
set(commit "")
# A copy without .git may lie inside some other checkout.
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY "${SOURCE_DIR}" OUTPUT_VARIABLE commit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT
     "namespace wagner {\nextern const char* const source_commit = \"@commit@\";\n}\n")

# Not a wagner_library, so that nothing in src/ can be included from here.
wagner_folder_sources(sources)
add_library(wagner_fs STATIC ${sources})
target_include_directories(wagner_fs PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(wagner_fs PRIVATE
  fmt::fmt Threads::Threads PkgConfig::liburing PkgConfig::blkid PkgConfig::libxxhash)

# Some builds of xxHash choose their vector code at run time.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::libxxhash)
check_symbol_exists(XXH3_64bits_dispatch xxh_x86dispatch.h WAGNER_XXHASH_DISPATCHES)
if(WAGNER_XXHASH_DISPATCHES)
  target_compile_definitions(wagner_fs PRIVATE WAGNER_XXHASH_DISPATCHES)
endif()

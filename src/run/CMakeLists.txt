wagner_library(run wagner_base wagner_comm)
target_link_libraries(wagner_run PRIVATE PkgConfig::libxxhash)

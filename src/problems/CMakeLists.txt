wagner_library(problems wagner_base wagner_crypto)
target_link_libraries(wagner_problems PRIVATE wagner_run HDF5::HDF5)

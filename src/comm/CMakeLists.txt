wagner_library(comm wagner_base Threads::Threads)
target_link_libraries(wagner_comm PRIVATE MPI::MPI_CXX)

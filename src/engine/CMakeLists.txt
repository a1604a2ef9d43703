wagner_library(engine wagner_plan wagner_comm wagner_fs OpenMP::OpenMP_CXX)

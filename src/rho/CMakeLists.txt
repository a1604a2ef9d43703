wagner_library(rho wagner_base OpenMP::OpenMP_CXX)

wagner_library(rho wagner_run OpenMP::OpenMP_CXX PkgConfig::libxxhash)

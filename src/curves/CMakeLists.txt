wagner_library(curves wagner_base PkgConfig::gmpxx PkgConfig::gmp)

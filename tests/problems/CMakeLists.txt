wagner_test(problems wagner_problems PkgConfig::gmpxx)

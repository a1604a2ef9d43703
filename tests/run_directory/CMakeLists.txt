wagner_test(run_directory wagner_run PkgConfig::libxxhash)

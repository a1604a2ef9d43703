wagner_test(fs wagner_fs wagner_base)

wagner_test(dlog wagner_dlog)

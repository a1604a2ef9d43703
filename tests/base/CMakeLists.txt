wagner_test(base wagner_base)

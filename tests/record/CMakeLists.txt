wagner_test(record wagner_run)

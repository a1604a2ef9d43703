wagner_test(curves wagner_curves)

wagner_test(engine wagner_engine)

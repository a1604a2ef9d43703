wagner_test(crypto wagner_crypto)

wagner_test(rho wagner_rho)

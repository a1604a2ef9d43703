wagner_library(dlog wagner_curves wagner_rho)

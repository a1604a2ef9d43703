wagner_test(slurm wagner_slurm)

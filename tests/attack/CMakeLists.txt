wagner_test(attack wagner_attack)

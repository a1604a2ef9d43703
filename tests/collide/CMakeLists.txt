wagner_test(collide wagner_collide)

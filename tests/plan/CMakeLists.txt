wagner_test(plan wagner_plan)

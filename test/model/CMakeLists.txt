dcu_test(model_test dcu_solver)

dcu_test(model_test dcu_solver dcu_summary dcu_timeline)

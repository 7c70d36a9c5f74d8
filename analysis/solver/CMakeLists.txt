dcu_library(dcu_solver dcu_model dcu::z3)

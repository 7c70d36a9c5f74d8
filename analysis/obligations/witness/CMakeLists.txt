dcu_library(dcu_witness dcu_model dcu_solver)

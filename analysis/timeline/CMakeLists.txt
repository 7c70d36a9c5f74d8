dcu_library(dcu_timeline dcu_solver)

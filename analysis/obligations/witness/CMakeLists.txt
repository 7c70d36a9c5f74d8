dcu_library(dcu_witness dcu_solver dcu_summary)

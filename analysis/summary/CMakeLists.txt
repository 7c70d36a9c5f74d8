dcu_library(dcu_summary dcu_model dcu_support)

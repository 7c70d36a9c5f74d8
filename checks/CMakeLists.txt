dcu_library(dcu_checks dcu_model)

dcu_library(dcu_experiment dcu_model)

dcu_library(dcu_engine dcu_evaluate dcu_checks dcu_fixes)

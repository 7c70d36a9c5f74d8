dcu_library(dcu_model dcu::llvm)

dcu_library(dcu_support dcu::llvm)

dcu_library(dcu_parse dcu_model dcu::clang)

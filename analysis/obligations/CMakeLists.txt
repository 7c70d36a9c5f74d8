add_subdirectory(witness)
dcu_library(dcu_obligations dcu_witness)

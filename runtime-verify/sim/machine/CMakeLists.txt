dcu_library(dcu_sim_machine dcu::llvm)

# GCC vectorises the lane loops only at -O3. Without contraction, every processor rounds alike.
set_source_files_properties(IntegerOps.cpp RealOps.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-math-errno;-fno-trapping-math")

add_executable(sim-benchmark Benchmark.cpp)
target_link_libraries(sim-benchmark PRIVATE dcu_sim)

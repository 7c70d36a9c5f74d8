dcu_test(sim_test dcu_sim)
target_compile_definitions(sim_test PRIVATE DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

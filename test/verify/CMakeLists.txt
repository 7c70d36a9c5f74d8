dcu_test(verify_test dcu_extract dcu_device)
target_compile_definitions(verify_test PRIVATE DCU_LINT_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")

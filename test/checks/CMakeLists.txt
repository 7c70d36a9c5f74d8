dcu_test(checks_test dcu_engine)
target_compile_definitions(checks_test PRIVATE DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

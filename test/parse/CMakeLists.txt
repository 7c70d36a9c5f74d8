dcu_test(parse_test dcu_parse)
target_compile_definitions(parse_test PRIVATE DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

dcu_test(agreement_test dcu_engine dcu_extract dcu_sim dcu_tool_fix)
target_compile_definitions(agreement_test PRIVATE
  DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

dcu_test(parse_test dcu_parse)
dcu_precompile(parse_test <gtest/gtest.h> <llvm/Support/Error.h>)
target_compile_definitions(parse_test PRIVATE DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

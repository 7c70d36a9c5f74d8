dcu_test(verify_test dcu_extract dcu_device)
target_compile_definitions(verify_test PRIVATE DCU_LINT_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache")

# Debian's Python, as for the other end-to-end tests, whose workspace these share.
find_program(WORKFLOW_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME verify.command COMMAND ${WORKFLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py -v)
set_tests_properties(verify.command PROPERTIES ENVIRONMENT
  "DCU_LINT_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/test/workflow")

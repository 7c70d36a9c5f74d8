# End-to-end tests of the built program. Debian's Python has the modules that `./dev test` installs.
find_program(WORKFLOW_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME workflow.${name} COMMAND ${WORKFLOW_PYTHON} -B ${suite} -v)
  set_tests_properties(workflow.${name} PROPERTIES ENVIRONMENT
                       DCU_LINT_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

add_custom_target(workflow_programs ALL)
add_dependencies(workflow_programs dcu-lint dcu-lint-launcher)

dcu_test(checks_test dcu_engine)
target_compile_definitions(checks_test PRIVATE DCU_LINT_TEST_CACHE="${PROJECT_BINARY_DIR}/test-cache")

find_program(WORKFLOW_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB folders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/test/cases/*)
foreach(folder ${folders} examples)
  get_filename_component(name ${folder} NAME)
  add_test(NAME cases.${name}
           COMMAND ${WORKFLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/snapshots.py ^${name}/)
  set_tests_properties(cases.${name} PROPERTIES ENVIRONMENT DCU_LINT_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
add_test(NAME cases.convergence
         COMMAND ${WORKFLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/convergence.py)
set_tests_properties(cases.convergence PROPERTIES ENVIRONMENT DCU_LINT_BUILD_DIR=${PROJECT_BINARY_DIR})
add_test(NAME cases.catalog COMMAND ${WORKFLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/catalog.py)
set_tests_properties(cases.catalog PROPERTIES ENVIRONMENT DCU_LINT_BUILD_DIR=${PROJECT_BINARY_DIR})

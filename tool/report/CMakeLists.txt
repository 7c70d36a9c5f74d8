file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md
     ${PROJECT_SOURCE_DIR}/docs/checks/zh-CN/*.md ${PROJECT_SOURCE_DIR}/docs/checks.md html/* zh-CN.txt)
add_custom_command(
  OUTPUT Pages.inc
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=Pages.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPages.cmake
  DEPENDS ${pages} EmbedPages.cmake
  VERBATIM)

dcu_library(dcu_tool_report dcu_tool_lint dcu_tool_fix)
target_sources(dcu_tool_report PRIVATE Pages.inc)
target_include_directories(dcu_tool_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(dcu_tool_report PRIVATE DCU_LINT_VERSION="${PROJECT_VERSION}")

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md
     ${PROJECT_SOURCE_DIR}/docs/checks.md)
add_custom_command(
  OUTPUT CheckPages.inc
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=CheckPages.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPages.cmake
  DEPENDS ${pages} EmbedPages.cmake
  VERBATIM)

dcu_library(dcu_tool_report dcu_tool_lint dcu_tool_fix)
target_sources(dcu_tool_report PRIVATE CheckPages.inc)
target_include_directories(dcu_tool_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(dcu_tool_report PRIVATE DCU_LINT_VERSION="${PROJECT_VERSION}")

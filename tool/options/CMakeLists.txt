find_program(LLVM_TABLEGEN llvm-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE tablegen_includes)
add_custom_command(
  OUTPUT Options.inc
  COMMAND ${LLVM_TABLEGEN} -gen-opt-parser-defs ${tablegen_includes}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td
  VERBATIM)

dcu_library(dcu_tool_options dcu_parse dcu_checks)
target_sources(dcu_tool_options PRIVATE Options.inc)
target_include_directories(dcu_tool_options SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

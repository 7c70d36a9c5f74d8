dcu_library(dcu_parse dcu_model dcu_support dcu::clang)
dcu_precompile(dcu_parse <clang/AST/ASTContext.h> <clang/Frontend/CompilerInstance.h>
               <clang/Lex/Preprocessor.h>)

get_filename_component(headers ../headers ABSOLUTE)
file(GLOB_RECURSE bundled CONFIGURE_DEPENDS ${headers}/*)
set(table ${CMAKE_CURRENT_BINARY_DIR}/BundledHeaders.inc)
add_custom_command(OUTPUT ${table} DEPENDS ${bundled} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${headers} -DOUTPUT=${table} -P ${headers}/Embed.cmake)
target_sources(dcu_parse PRIVATE ${table})
set_source_files_properties(BundledHeaders.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

string(JOIN ":" build_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
set_property(SOURCE SystemHeaders.cpp PROPERTY COMPILE_DEFINITIONS
  DCU_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang"
  DCU_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}"
  DCU_BUILD_INCLUDES="${build_includes}")

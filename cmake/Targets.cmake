add_library(dcu_options INTERFACE)
target_include_directories(dcu_options INTERFACE ${PROJECT_SOURCE_DIR})
# Designated initialisers leave defaulted members out on purpose.
target_compile_options(dcu_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<BOOL:${DCU_LINT_WERROR}>:-Werror>)

# dcu_library(NAME LIBRARY...): the .cpp files of this folder, as a library that may use LIBRARY...
function(dcu_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC dcu_options ${ARGN})
endfunction()

# dcu_test(NAME LIBRARY...): the .cpp files of this folder, as one GoogleTest program.
function(dcu_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE dcu_options GTest::gtest_main GTest::gmock ${ARGN})
  target_compile_definitions(${name} PRIVATE DCU_LINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising test bodies doubles their build time and gains nothing.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# dcu_precompile(NAME HEADER...): parse HEADER... once for all the files of the target NAME.
function(dcu_precompile name)
  target_precompile_headers(${name} PRIVATE ${ARGN})
  # Without a time stamp in it, ccache can reuse the header and what is compiled with it.
  target_compile_options(${name} PRIVATE
                         "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

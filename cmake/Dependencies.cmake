find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

add_library(dcu::llvm INTERFACE IMPORTED)
target_include_directories(dcu::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
add_library(dcu::clang INTERFACE IMPORTED)
add_library(dcu::icu INTERFACE IMPORTED)
target_include_directories(dcu::icu SYSTEM INTERFACE ${ICU_INCLUDE_DIRS})

# Loading Clang and LLVM as shared libraries takes a third of the time that a usual file does.
if(DCU_LINT_STATIC_LLVM)
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a
       ${LLVM_LIBRARY_DIR}/libPolly*.a)
  find_package(ZLIB REQUIRED)
  find_library(ZSTD_LIBRARY zstd REQUIRED)
  target_link_libraries(dcu::llvm INTERFACE -Wl,--start-group ${archives} -Wl,--end-group ZLIB::ZLIB
                        ${ZSTD_LIBRARY})
  # Little of ICU is used, and all of it would be relocated at each start.
  target_link_libraries(dcu::icu INTERFACE -l:libicui18n.a -l:libicuuc.a -l:libicudata.a)
  # At a fixed address, their many tables of pointers need no relocation at each start.
  target_link_options(dcu::llvm INTERFACE -no-pie LINKER:--gc-sections)
else()
  find_library(CLANG_CPP_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(dcu::clang INTERFACE ${CLANG_CPP_LIBRARY})
  target_link_libraries(dcu::llvm INTERFACE LLVM)
  target_link_libraries(dcu::icu INTERFACE ICU::uc ICU::i18n)
endif()
target_link_libraries(dcu::llvm INTERFACE Threads::Threads)
target_link_libraries(dcu::clang INTERFACE dcu::llvm)

add_library(dcu::z3 INTERFACE IMPORTED)
target_include_directories(dcu::z3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(dcu::z3 INTERFACE ${Z3_LIBRARY})

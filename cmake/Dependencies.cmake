find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)

# The shared libraries link in a second; the static ones take a minute.
add_library(dcu::llvm INTERFACE IMPORTED)
target_include_directories(dcu::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(dcu::llvm INTERFACE LLVM Threads::Threads)

add_library(dcu::clang INTERFACE IMPORTED)
target_link_libraries(dcu::clang INTERFACE ${CLANG_CPP_LIBRARY} dcu::llvm)

add_library(dcu::z3 INTERFACE IMPORTED)
target_include_directories(dcu::z3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(dcu::z3 INTERFACE ${Z3_LIBRARY})

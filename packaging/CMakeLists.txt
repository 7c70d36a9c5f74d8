include(GNUInstallDirs)

# LLVM's libraries may be outside the loader's search path, as they are in a conda environment.
set_target_properties(dcu-lint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS dcu-lint)
install(FILES dcu-lint.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES dcu-lint.bash RENAME dcu-lint
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../README.md ../README.zh-CN.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The dcu-lint developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static analyzer for HIP and CUDA kernels on the Hygon DCU")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds overruns, grid and block mistakes, divergence and timing errors by analysing
each kernel together with its launch. It needs no GPU and no GPU SDK.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Users' code includes the standard headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libclang-common-${LLVM_VERSION_MAJOR}-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, pre-commit")
include(CPack)

# Only the tarball and the wheel have it, and it needs a static C library.
add_executable(dcu-lint-launcher EXCLUDE_FROM_ALL launcher.c)
target_link_libraries(dcu-lint-launcher PRIVATE dcu_options -static)

set(tarball ${PROJECT_BINARY_DIR}/dcu-lint-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)
add_custom_target(tarball
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-tarball ${PROJECT_BINARY_DIR} ${tarball}
  DEPENDS dcu-lint dcu-lint-launcher
  VERBATIM)

add_custom_target(wheel
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-wheel ${tarball} ${PROJECT_VERSION} ${PROJECT_BINARY_DIR}
  VERBATIM)
add_dependencies(wheel tarball)

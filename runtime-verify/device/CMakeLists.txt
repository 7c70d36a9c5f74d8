dcu_library(dcu_device dcu_experiment dcu_support)

# The harness is compiled on the user's node, so the binary carries its text.
file(GLOB harness CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/harness harness/*)
set(DCU_HARNESS_FILES "")
foreach(name ${harness})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS harness/${name})
  file(READ harness/${name} text)
  string(APPEND DCU_HARNESS_FILES "{\"${name}\", R\"harness(${text})harness\"},\n")
endforeach()
file(CONFIGURE OUTPUT HarnessFiles.inc CONTENT "@DCU_HARNESS_FILES@" @ONLY)
target_include_directories(dcu_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

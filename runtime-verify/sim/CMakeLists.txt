add_subdirectory(machine)
add_subdirectory(ir)
add_subdirectory(observers)
dcu_library(dcu_sim dcu_sim_ir dcu_sim_observers dcu_parse)
if(DCU_LINT_TESTS)
  add_subdirectory(benchmark)
endif()

# The device definitions are compiled at run time, so their text goes into the binary.
function(embed_definitions output)
  set(definitions "")
  foreach(part ${ARGN})
    file(READ ${part}.inc text)
    string(APPEND definitions "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part}.inc)
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[R"text(@definitions@)text"]])
endfunction()
embed_definitions(DeviceDefinitions.inc device/primitives device/waves device/integers device/maths
                  device/small_floats device/heap)
embed_definitions(LibraryDefinitions.inc libraries/cub libraries/rand libraries/textures
                  libraries/fp8 libraries/groups)
target_include_directories(dcu_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

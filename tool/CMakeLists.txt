add_subdirectory(options)
add_subdirectory(lint)
add_subdirectory(fix)
add_subdirectory(report)
add_subdirectory(verify)
add_subdirectory(server)
dcu_library(dcu_tool dcu_tool_report dcu_tool_server)

add_executable(dcu-lint Main.cpp)
target_link_libraries(dcu-lint PRIVATE dcu_tool dcu_engine dcu_verify_command)
# The result cache tells builds apart by it.
target_link_options(dcu-lint PRIVATE LINKER:--build-id)

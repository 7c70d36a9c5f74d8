dcu_test(tool_test dcu_tool)

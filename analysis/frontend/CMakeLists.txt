add_subdirectory(parse)
add_subdirectory(evaluate)
add_subdirectory(portability)

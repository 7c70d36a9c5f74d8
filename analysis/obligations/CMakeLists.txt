add_subdirectory(witness)
